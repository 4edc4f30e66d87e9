"""When each link was made."""

import json
from datetime import datetime

import pytest
from harness import frozen_site

from tap_jira_flow.model.changes import Change
from tap_jira_flow.model.link_dates import End, link_dates
from tap_jira_flow.model.timestamps import epoch_ms
from tap_jira_flow.simulator.admin import Administrator
from tap_jira_flow.simulator.site import HOUR


def item(day, text):
    """`+wording KEY` makes a link, and `-wording KEY` removes one."""
    side = text.split()[-1], f"This issue {text[1:]}"
    sides = (None, None, *side) if text[0] == "+" else (*side, None, None)
    return Change(day, 0, 0, "", "", "Link", None, *sides)


@pytest.mark.parametrize(
    ("history", "days"),
    [
        (["+needs A-1", "+sees A-1", "+needs A-2"], {"needs A-1": 0, "sees A-1": 1, "needs A-2": 2}),
        (["+needs A-1", "-needs A-1", "+needs A-1"], {"needs A-1": 2}),
        (["+needs A-1", "-needs B-7", "+needs B-7"], {"needs B-7": 2}),
        (["+sees A-1", "-sees A-1"], {"needs A-1": None}),
        (["+sees A-1"], {"sees A-1": 0, "needs A-1": None}),
        (["+braucht A-1", "+sees A-1"], {"needs A-1": 0, "sees A-1": 1}),
        (["+braucht A-2", "+braucht A-1"], {"needs B-1": 1, "needs B-2": 0}),
        (["+needs A-1", "+needs A-2", "+needs A-3"], {"needs B-9": 0, "needs A-2": 1, "needs B-8": 2}),
        (["+needs A-1", "+needs A-2"], {"needs B-9": None}),
        (["+clones A-1"], {"needs B-9": None}),
    ],
)
def test_a_link_takes_the_date_of_the_item_that_made_it(history, days):
    links = {link: End(*reversed(link.split())) for link in days}
    dates = link_dates(links, [item(day, text) for day, text in enumerate(history)])
    assert {link: dates.get(link) for link in links} == days


@pytest.fixture
def linked(serve, is_cloud):
    """WEB-1 is blocked by OPS-1, outside the scope. WEB-2 no longer is, and WEB-3 never was."""
    site = frozen_site(0, projects=2)
    site.projects["OPS"] = "19999"
    site.components["OPS"] = site.components["WEB"]
    blocker = site.create("OPS", team="Platform").id
    waiting, freed, _ = (site.create("WEB").id for _ in range(3))
    for id_ in waiting, freed:
        site.unlink(site.link(blocker, id_))
    site.clock_offset += HOUR
    site.link(blocker, waiting)
    site.clock_offset += HOUR
    pipeline = serve(site=site, is_cloud=is_cloud)
    pipeline.settings["project_keys"] = ["WEB"]
    return pipeline, site.issues[blocker], site.issues[waiting]


def instant(text):
    return epoch_ms(datetime.fromisoformat(text.replace("Z", "+00:00")))


def test_links_are_dated_by_default_after_a_new_key_and_in_a_replay(linked):
    pipeline, blocker, waiting = linked
    site = pipeline.site
    site.edit(blocker.id, status=next(status for status in site.statuses if status.category == "done"))
    Administrator(site).rename_project("OPS", "PLAT")
    for output in pipeline.extract(), pipeline.extract(replay=True):
        (link,) = output.records("issue_links")
        assert (link["other_issue_key"], instant(link["linked_at"])) == ("PLAT-1", waiting.updated)
        assert [row["issue_id"] for row in output.records("field_changes")] == [str(waiting.id)] * 3
        (related,) = output.records("related_issues")
        assert related["team"] == "Platform"
        assert instant(related["created"]) // 1000 == blocker.created // 1000
        assert instant(related["closed_at"]) // 1000 == site.issues[blocker.id].resolved // 1000


@pytest.mark.parametrize("is_cloud", [True])
def test_only_issues_with_links_are_read_whole(linked):
    pipeline, _, waiting = linked
    pipeline.extract()
    bodies = [request.args for request in pipeline.jira.requests if request.route == "changelog/bulkfetch"]
    whole = [body["issueIdsOrKeys"] for body in bodies if "fieldIds" not in body]
    assert [ids for ids in whole if len(ids) < 3] == [[str(waiting.id)]]
    assert len(whole) == 2  # The other is the filter's trial.


@pytest.mark.parametrize("is_cloud", [True])
@pytest.mark.parametrize("rule", [{"other_issue_key": None}, {"__filter__": "direction != 'inward'"}])
def test_a_masked_link_does_not_show_in_its_changes(linked, rule):
    pipeline, _, waiting = linked
    output = pipeline.extract(stream_maps={"issue_links": rule})
    assert output.records("field_changes")
    assert "OPS-1" not in json.dumps(output.messages("RECORD"))
    dates = [instant(row["linked_at"]) for row in output.records("issue_links")]
    assert dates == ([] if "__filter__" in rule else [waiting.updated])
