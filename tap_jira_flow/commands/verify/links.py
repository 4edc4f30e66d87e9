"""Holds the stored links of the sampled issues against Jira's."""

from __future__ import annotations

import math
from collections.abc import Mapping

from tap_jira_flow.commands.verify.answers import Issue, epoch_ms
from tap_jira_flow.commands.verify.findings import ISSUE_ADVICE, Findings
from tap_jira_flow.commands.verify.live import Live
from tap_jira_flow.commands.verify.stored import LinkEnd, Stored
from tap_jira_flow.wording.phrases import counted


def compare(stored: Stored, live: Live, issues: Mapping[str, Issue], due_until: Mapping[str, int]) -> Findings:
    """A link has no date, so it is judged only if neither of its issues has been edited since the sync."""
    findings = Findings("Links", advice=ISSUE_ADVICE)
    unedited = [id_ for id_ in due_until if id_ in issues and epoch_ms(issues[id_].fields.updated) < due_until[id_]]
    compared = 0
    disputed: list[tuple[str, LinkEnd, str]] = []
    for id_, stored_ends in stored.links(unedited).items():
        ours = set(stored_ends)
        theirs = _ends(issues[id_])
        compared += len(ours | theirs)
        disputed += [(id_, end, "the database") for end in sorted(ours - theirs)]
        disputed += [(id_, end, "Jira") for end in sorted(theirs - ours)]
    # A link also goes, with no edit, when its other end is deleted or hidden.
    last_edits = live.last_edits(sorted({end.other_issue_id for _, end, _ in disputed if end.other_issue_id}))
    for id_, end, side in disputed:
        if last_edits.get(end.other_issue_id, math.inf) < due_until[id_]:
            link = f"its {end.direction} link {end.link_id} with issue {end.other_issue_id}"
            findings.differences.append(f"Issue {id_}: {link} is only in {side}.")
    findings.notes.append(f"Compared {counted(compared, 'link')} of those issues.")
    return findings


def _ends(issue: Issue) -> set[LinkEnd]:
    ends = set()
    for link in issue.fields.issuelinks or ():
        for direction, other in ("inward", link.inward_issue), ("outward", link.outward_issue):
            if link.id and other:
                ends.add(LinkEnd(link.id, direction, other.id))
    return ends
