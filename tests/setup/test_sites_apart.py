"""In the manual's recipe for two sites, a credential that is set for the whole project reaches neither."""

import os
import re
from pathlib import Path

import pytest
import yaml
from harness import ROOT, run

from tap_jira_flow.simulator import server

RECIPE = re.search(r"## Two sites.*?```yaml\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.DOTALL)[1]


@pytest.mark.slow
@pytest.mark.parametrize("place", ["dotenv", "shell"])
@pytest.mark.parametrize("command", ["jira-flow sync", "meltano run tap-jira-flow-backfill target-parquet"])
def test_a_site_gets_only_its_own_credentials(serve, monkeypatch, command, place):
    cloud, dc = serve(5), serve(5, is_cloud=False)
    monkeypatch.setattr(server, "_SIGNATURES", server._SIGNATURES | {"Bearer token-of-dc"})
    received = set()
    parse = server.BaseHTTPRequestHandler.parse_request

    def note_headers(handler):
        is_valid = parse(handler)
        received.add((handler.headers["Authorization"], handler.headers["X-Gateway"]))
        return is_valid

    monkeypatch.setattr(server.BaseHTTPRequestHandler, "parse_request", note_headers)
    run("jira-flow", "init")
    content = yaml.safe_load(Path("meltano.yml").read_text()) | yaml.safe_load(RECIPE)
    del content["default_environment"]
    Path("meltano.yml").write_text(yaml.safe_dump(content))
    dotenv = {"DC_URL": dc.jira.url, "DC_TOKEN": "token-of-dc", "MELTANO_ENVIRONMENT": "dc"}
    of_cloud = {
        "JIRA_API_TOKEN": server.TOKEN,
        "TAP_JIRA_FLOW_BASE_URL": cloud.jira.url,
        "TAP_JIRA_FLOW_EMAIL": server.EMAIL,
        "TAP_JIRA_FLOW_CLIENT_SECRET": "secret-of-cloud",
        "TAP_JIRA_FLOW_API_TOKEN": server.TOKEN,
        "TAP_JIRA_FLOW_HEADERS": "X-Gateway: secret-of-cloud",
    }
    (dotenv if place == "dotenv" else os.environ).update(of_cloud)
    Path(".env").write_text("".join(f"{name}='{value}'\n" for name, value in dotenv.items()))

    result = run(*command.split(), check=False)

    assert received - {(None, None)} == {("Bearer token-of-dc", None)}
    assert not cloud.jira.requests
    assert result.returncode == 0, result.stderr
