import pytest
import yaml

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.definitions import Definitions

URGENT = {"name": "Urgent", "clock": "lead", "within": "4h"}
SPELLINGS = {
    "09:00-17:00": [
        *("9-17", "09:00\u201317:00", "9am to 5pm", "9 A.M. \u2014 5 P.M.", "9-5pm", "0900-1700", "9h-17h"),
        *("from 9:00 until 17:00:00", ["09:00", "17:00"], '["9:00", "17:00"]', ["9-17"], [9, 17], [9.0, 17.0]),
        *(yaml.safe_load("[9:00, 17:00]"), yaml.safe_load("{start: 09:00, end: 17:00}"), "[540, 1020]"),
    ],
    "09:00-17:30": ["9.00-17.30", "9h-17h30", "9am-5:30pm"],
    "13:00-17:00": ["1-5pm"],
    "12:00-24:00": ["12:00-24:00", "noon to midnight", "12pm-12am", "12:00-00:00"],
    "00:00-24:00": ["0-24", "none", "", None],
}


@pytest.mark.parametrize(("meant", "typed"), [(meant, each) for meant, typed in SPELLINGS.items() for each in typed])
def test_working_hours_are_read_as_people_type_them(meant, typed):
    assert str(Definitions.load({"working_hours": typed}).working_hours) == meant


@pytest.mark.parametrize("typed", ["17:00-09:00", "9-5", "10pm-6am", "9-9"])
def test_hours_that_end_before_they_start_are_refused(typed):
    with pytest.raises(SettingError, match=r"overrides: entry 1: working_hours: .* does not end after it starts"):
        Definitions.load({"started": "Doing", "overrides": [{"projects": "A", "working_hours": typed}]}).in_force()


@pytest.mark.parametrize(
    "typed", [8, 1020, "9-25", "9:75-17", "9-12, 13-17", "8.5-17", "9-17am", [800, 1200], {"mon": "9-17"}, "9-17 CET"]
)
def test_unclear_hours_are_refused(typed):
    with pytest.raises(SettingError, match=r"working_hours: .*such as 09:00-17:00"):
        Definitions.load({"working_hours": typed})


@pytest.mark.parametrize(
    ("typed", "days", "minutes"),
    [("4 Hours", 0, 240), ("3 business days", 3, 0), ("1,5d", 1.5, 0), ("1d 4h 30m", 1, 270), ("15 min", 0, 15)],
)
def test_within_is_read_as_people_type_it(typed, days, minutes):
    (target,) = Definitions.load({"targets": URGENT | {"within": typed, "priority": "P1"}}).targets
    assert (target.within_days, target.within_minutes, target.priorities) == (days, minutes, ("P1",))


@pytest.mark.parametrize(
    ("targets", "words"),
    [
        *(([URGENT | {"within": each}], "entry 1: within is") for each in (4, "0h", "-4h", "2w", "4h30", "2 months")),
        ([URGENT | {"within": "3 calendar days"}], "in business hours or days"),
        ([URGENT | {"prioritys": ["High"]}], "did you mean priorities"),
        ([URGENT | {"clock": "reply"}], "not lead, cycle or start"),
        ([{"name": "Urgent", "clock": "lead"}], "within is missing"),
        ([URGENT, URGENT | {"name": "urgent "}], "two are called 'Urgent'"),
        ("Urgent: 4h", "expected JSON"),
    ],
)
def test_a_bad_target_is_refused_with_its_cause(targets, words):
    with pytest.raises(SettingError, match=f"^targets: .*{words}"):
        Definitions.load({"targets": targets})
