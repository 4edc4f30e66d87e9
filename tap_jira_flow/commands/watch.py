"""`jira-flow watch`: the alerts of `sync`, for a job that Meltano runs."""

from __future__ import annotations

import re
import signal
import subprocess
import sys
import threading
from typing import IO, cast

import click

from tap_jira_flow.errors import FlowError

# Only our own plugins' errors are passed on, since they never hold a secret. The rest of the log might.
_OWN_ERROR = re.compile(r"\s(?:\S*jira-flow|target-parquet|target-kafka)\S* +Error: (.+)")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STILL_RUNNING = "pipeline is already running"


@click.command(context_settings={"allow_interspersed_args": False})  # Flags after the program's name are its own.
@click.argument("words", metavar="COMMAND...", nargs=-1, required=True)
def command(words: tuple[str, ...]) -> None:
    """Run a command, such as meltano run flow, and send an alert when it fails or recovers."""
    from tap_jira_flow.commands._alerts import Alarm

    alarm = Alarm(" ".join(word for word in words if "=" not in word and "://" not in word))  # Those may be secrets.
    try:
        process = subprocess.Popen(words, stderr=subprocess.PIPE)
    except OSError as error:
        refusal = f"Cannot run {words[0]}: {error.strerror}."
        alarm.note(refusal)
        raise FlowError(refusal) from None
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    interrupted = threading.Event()  # Ctrl-C reaches the command too, which needs its log open until it has tidied up.
    signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    with process:
        causes, is_still_running = _follow(cast(IO[bytes], process.stderr))
    code = process.returncode if process.returncode >= 0 else 128 - process.returncode
    if interrupted.is_set() or is_still_running:
        sys.exit(code)
    if not code:
        alarm.note(None)
    else:
        alarm.note(causes[0] if causes else f"It ended with exit code {code}. Its log says more.")
    sys.exit(code)


def _follow(log: IO[bytes]) -> tuple[list[str], bool]:
    """Passes the log on. Gives our plugins' errors in it, and whether Meltano gave way to an earlier run."""
    causes = []
    is_still_running = False
    for line in log:
        click.echo(line, nl=False, err=True)
        text = _COLOUR.sub("", line.decode(errors="replace"))
        causes += _OWN_ERROR.findall(text)
        is_still_running |= _STILL_RUNNING in text
    return causes, is_still_running
