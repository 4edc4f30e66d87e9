"""Each answer is something that a lead could repeat in a meeting."""

from dataclasses import replace
from datetime import date

import pytest

from tap_jira_flow.wording.backtests import slice_conclusion
from tap_jira_flow.wording.issues import chance_sentence
from tap_jira_flow.wording.outlook import Answer, Outlook
from tap_jira_flow.wording.phrases import percent

TODAY = date(2027, 1, 4)
RELEASE = Outlook(TODAY, "version", "7", "2.0", 9, 8, date(2027, 3, 31), 0.3, 5.2, expected_in_4_weeks=2.6)
DUE = "2.0 is due on 31 March."
NINE = "Of its 17 issues, 9 are done"
HEADLINES = {
    f"{DUE} {NINE}, and about 14 should be by then. The chance of all 17 is 30%.": {},
    f"{DUE} {NINE}. The chance that all 17 will be done by then is over 95%.": {
        "expected_by_due_day": 7.99,
        "chance_by_due_day": 0.999,
    },
    f"{DUE} Of its 10 issues, 9 are done. The chance that the last will be done by then is 30%.": {"remaining": 1},
    f"{DUE} Its one issue is not done yet. The chance that it will be done by then is 30%.": {
        "done": 0,
        "remaining": 1,
    },
    f"{DUE} None of its 2 issues is done yet, and about 1 should be by then. The chance of both is 30%.": {
        "done": 0,
        "remaining": 2,
        "expected_by_due_day": 1.1,
    },
    f"2.0 is due today, 4 January. {NINE}, and probably no more will be by then. The chance of all 17 is under 5%.": {
        "due_day": TODAY,
        "expected_by_due_day": 0.2,
        "chance_by_due_day": 0,
    },
    f"2.0 is due on 1 May 2029. {NINE}, and about 14 should be within a year. The chance of all 17 is 30%.": {
        "due_day": date(2029, 5, 1)
    },
    f"2.0 was due on 31 December 2026, 4 days ago. {NINE}, and about 12 should be in 4 weeks.": {
        "due_day": date(2026, 12, 31)
    },
    f"2.0 has no release date. {NINE}, and about 10 should be in 12 weeks.": {
        "due_day": None,
        "expected_in_4_weeks": 0.4,
        "expected_in_12_weeks": 1.2,
    },
    f"A-1 (Maps) has no due date. {NINE}, and probably no more will be in 12 weeks. Nothing in it has moved lately.": {
        "kind": "epic",
        "name": "A-1",
        "summary": "Maps",
        "due_day": None,
        "expected_in_4_weeks": 0,
        "is_active": False,
    },
    f"2.0 is released, but still has 8 open issues. {NINE}, and about 12 should be in 4 weeks.": {"is_released": True},
    "2.0 ends on 31 March. All of its 9 issues are done.": {"kind": "sprint", "remaining": 0},
    f"2.0 was to end on 3 January, 1 day ago. {NINE}.": {"kind": "sprint", "due_day": date(2027, 1, 3)},
}


@pytest.mark.parametrize("headline", HEADLINES)
def test_the_headline_says_when_it_is_due_what_is_done_and_what_will_be(headline):
    assert replace(RELEASE, **HEADLINES[headline]).headline() == headline


def test_the_likely_and_the_safe_date_are_given_or_why_there_is_none():
    likely = "If nothing is added, the likely date is 2 June (50%)"
    dated = replace(RELEASE, likely_day=date(2027, 6, 2), safe_day=date(2028, 1, 3))
    assert dated.dates() == f"{likely} and the safe one 3 January 2028 (85%)."
    assert replace(dated, safe_day=None, reason="Why.").dates() == f"{likely}. There is no safe one (85%). Why."
    undated = replace(RELEASE, most_issues=7, most_day=date(2027, 6, 2), reason="Why.")
    assert undated.dates().endswith("for all of it. Why. 7 of the 8 that are left are likely by 2 June (50%).")
    assert replace(dated, kind="sprint").dates() == ""


def test_an_answer_leaves_out_what_it_does_not_have():
    assert Answer("Due.").sentences() == ["Due."]
    named = Answer("Due.", [("A-1", "not started"), ("A-2", "blocked for 2 days")], "Dates.")
    assert named.sentences() == ["Due.", "Least likely: A-1, not started; A-2, blocked for 2 days.", "Dates."]


def test_an_issues_chance_is_said_once_while_it_stays_the_same():
    opening = "Its chance of being finished is"
    rising = {1: 0.69, 4: 0.97, 12: 0.99, 26: 1}
    assert chance_sentence(rising) == f"{opening} 69% within 1 week and over 95% within 4 weeks."
    stuck = {1: 0, 4: 0.01, 12: 0.03, 26: 0.08}
    assert chance_sentence(stuck) == f"{opening} under 5% within 12 weeks and 8% within 26 weeks."


def test_no_chance_is_shown_as_certain():
    assert [percent(chance) for chance in (0, 0.049, 0.05, 0.95, 0.951, 1)] == [
        *["under 5%"] * 2,
        "5%",
        "95%",
        *["over 95%"] * 2,
    ]


@pytest.mark.parametrize(
    ("verdicts", "conclusion"),
    [
        (["held", "held", "held"], "Past forecasts held about as often as they said: at 85%, 9 of 12 came true."),
        (
            ["cautious", "held", "held"],
            "Past forecasts mostly held, but some were cautious: at 50%, 11 of 12 came true.",
        ),
        (["cautious", "held", "overconfident"], "Past forecasts promised too much: at 95%, 8 of 12 came true."),
        ([None, None, None], "There are too few past forecasts to tell whether they hold."),
    ],
)
def test_the_worst_verdict_decides_a_conclusion(verdicts, conclusion):
    results = zip((50, 85, 95), (11, 9, 8), verdicts, strict=True)
    rows = [{"confidence": each, "trials": 12, "held": held, "verdict": verdict} for each, held, verdict in results]
    assert slice_conclusion(rows) == conclusion


def test_growth_is_told_beside_the_dates_unless_it_is_slight():
    dated = replace(RELEASE, likely_day=date(2027, 2, 1), safe_day=date(2027, 3, 1), added_per_week=1.5)
    assert dated.dates().endswith("(85%). Lately about 6 issues a month joined it.")
    assert replace(dated, added_per_week=0.125).dates().endswith("(85%).")


def test_the_date_for_most_of_it_is_added_where_the_last_few_take_much_longer():
    dated = replace(RELEASE, likely_day=date(2027, 7, 14), most_issues=7, most_day=date(2027, 2, 1))
    assert dated.dates().endswith("7 of the 8 that are left are likely by 1 February (50%).")
    assert "7 of the 8" not in replace(dated, most_day=date(2027, 7, 1)).dates()
