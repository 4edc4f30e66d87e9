"""Seeded odd values and mutations. `FUZZ=100 pytest tests/fuzz` runs a hundred times as many cases."""

import copy
import os
import random
import traceback
from pathlib import Path

from tap_jira_flow.errors import FlowError

SCALE = int(os.environ.get("FUZZ", "1"))
PIECES = [
    *" \t\n\r\0\x1b\xa0\ufeff\ud83d\"'\\()[]{}<>,;:=%$@|*_-+.!~/#?&²٣İß😀",
    *("order by", " AND ", "http://", "[::1", "0", "-1", "1e999", "nan", "9" * 30, "9" * 5000, "null", "true"),
    *("2026-06-01", "T25:61", "+99:99", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", " days ago"),
    *("Mon", "UTC", "Europe/", "../", "{code}", "{color:", "[~", "[id=", ",name=", '["', '{"a":', "[" * 3000),
]
SCALARS = [None, True, False, 0, -1, 1.5, 2**63, -(10**30), 1e300, ""]
NAMES = ["id", "name", "value", "type", "content", "attrs", "text", "child", "key", "state", "timestamp", "projects"]


def odd_text(rng):
    return "".join(rng.choices(PIECES, k=rng.choice([1, 1, 2, 3, 8])))


def odd_value(rng, depth=2):
    kind = rng.choice(["scalar", "text", "text", "list", "mapping"] if depth else ["scalar", "text"])
    if kind == "list":
        return [odd_value(rng, depth - 1) for _ in range(rng.randrange(3))]
    if kind == "mapping":
        return {rng.choice(NAMES): odd_value(rng, depth - 1) for _ in range(rng.randrange(3))}
    return odd_text(rng) if kind == "text" else rng.choice(SCALARS)


def mutated(rng, value):
    """A copy with one member, at any depth, dropped, doubled, garbled or replaced."""
    holder = [copy.deepcopy(value)]
    parent, place = rng.choice(list(_places(holder)))
    old = parent[place]
    luck = rng.random()
    if luck < 0.2 and parent is not holder:
        del parent[place]
    elif luck < 0.4 and isinstance(old, str):
        cut = rng.randint(0, len(old))
        parent[place] = old[:cut] + odd_text(rng) + old[cut + rng.randrange(3) :]
    elif luck < 0.4 and isinstance(old, list):
        parent[place] = old * 2
    else:
        parent[place] = odd_value(rng)
    return holder[0]


def _places(container):
    for place in container if isinstance(container, dict) else range(len(container)):
        yield container, place
        if isinstance(container[place], dict | list):
            yield from _places(container[place])


def assert_no_crash(cases, attempt):
    """`attempt(rng)` may end in a FlowError, and in nothing else. Reports one seed for each place that crashed."""
    crashes = {}
    for seed in range(cases * SCALE):
        try:
            attempt(random.Random(seed))
        except FlowError:
            continue
        except Exception as error:  # noqa: BLE001
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if "tap_jira_flow" in frame.filename] or frames
            where = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in ours[-2:])
            crashes.setdefault(where, f"{where} {type(error).__name__}, seed {seed}: {ascii(str(error))[:150]}")
    assert not crashes, "\n".join(crashes.values())
