"""Other ways to read the same issues: `clients.py NAME URL TOKEN`. Each prints the status changes it saw, by issue id.

They store nothing, so each time is a lower bound for its design.
"""

from __future__ import annotations

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.request import Request, urlopen

NAME, URL, TOKEN = sys.argv[1:]
FIELDS = ["summary", "issuetype", "project", "status", "priority", "assignee", "resolution", "created", "updated"]
FIELDS += ["resolutiondate", "customfield_10100", "customfield_10200", "customfield_10300", "customfield_10600"]
FIELDS += ["parent", "labels", "components", "fixVersions", "issuelinks"]
TRACKED = ["status", "resolution", "assignee", "customfield_10200", "customfield_10300", "customfield_10600"]
EVERYTHING = "updated >= 0 ORDER BY created ASC"


def post(route: str, body: dict[str, Any]) -> Any:
    headers = {"Authorization": f"Bearer {TOKEN}", "Accept-Encoding": "gzip", "Content-Type": "application/json"}
    with urlopen(Request(f"{URL}/rest/api/2/{route}", json.dumps(body).encode(), headers)) as response:
        return json.loads(gzip.decompress(response.read()))


def pages(route: str, body: dict[str, Any]) -> Iterator[Any]:
    page = post(route, body)
    yield page
    while page.get("nextPageToken"):
        page = post(route, body | {"nextPageToken": page["nextPageToken"]})
        yield page


def changes(histories: Iterable[dict[str, Any]]) -> int:
    return sum(item["field"] == "status" for history in histories for item in history["items"])


def bulk_download(connections: int) -> Counter[str]:
    """Lists ids, then uses the bulk routes: the best request plan that any peer has."""

    def histories(ids: list[str]) -> list[tuple[str, int]]:
        found = pages("changelog/bulkfetch", {"issueIdsOrKeys": ids, "fieldIds": TRACKED, "maxResults": 10_000})
        return [(log["issueId"], changes(log["changeHistories"])) for page in found for log in page["issueChangeLogs"]]

    def issues(ids: list[str]) -> list[tuple[str, int]]:
        post("issue/bulkfetch", {"issueIdsOrKeys": ids, "fields": FIELDS})
        return []

    jobs = []
    seen = Counter[str]()
    with ThreadPoolExecutor(connections) as pool:
        for page in pages("search/jql", {"jql": EVERYTHING, "maxResults": 5000}):
            ids = [issue["id"] for issue in page["issues"]]
            for fetch, size in (histories, 1000), (issues, 100):
                jobs += [pool.submit(fetch, ids[at : at + size]) for at in range(0, len(ids), size)]
    for id_, count in (pair for job in jobs for pair in job.result()):
        seen[id_] += count
    return seen


def offsets() -> dict[str, int]:
    """Data Center, one page after another."""
    body = {"jql": EVERYTHING, "fields": FIELDS, "expand": ["changelog"], "maxResults": 100}
    seen = {}
    total = 1
    while len(seen) < total:
        page = post("search", body | {"startAt": len(seen)})
        seen |= {issue["id"]: changes(issue["changelog"]["histories"]) for issue in page["issues"]}
        total = page["total"]
    return seen


def recipe() -> dict[str, int]:
    """The usual recipe on the `jira` library: search with the changelog, and page the histories that are cut."""
    from jira import JIRA

    client = JIRA(URL, token_auth=TOKEN)
    seen = {}
    for issue in client.enhanced_search_issues(EVERYTHING, maxResults=False, fields=list(FIELDS), expand="changelog"):
        histories = issue.raw["changelog"]["histories"]
        total = issue.raw["changelog"]["total"]
        if len(histories) < total:
            starts = range(0, total, 100)
            found = (client._get_json(f"issue/{issue.id}/changelog", {"startAt": start}) for start in starts)
            histories = [history for page in found for history in page["values"]]
        seen[issue.id] = changes(histories)
    return seen


CLIENTS = {
    "parallel": lambda: bulk_download(8),
    "sequential": lambda: bulk_download(1),
    "offsets": offsets,
    "recipe": recipe,
}
json.dump(CLIENTS[NAME](), sys.stdout)
