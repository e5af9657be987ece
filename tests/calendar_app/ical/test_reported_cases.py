import json
from datetime import date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import icalendar
import pytest
import recurring_ical_events

from tests.support.busy_calendar import busy_calendar
from tests.support.ical import exported, import_file, shown

CASES = sorted(Path(__file__).with_name("reported").glob("*.json"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_reported_case_is_right_after_import_reimport_and_export(path, viewer, stranger):
    case, data = json.loads(path.read_text()), path.with_suffix(".ics").read_bytes()
    window = case["from"], case["days"], case["zone"]
    expected = sorted((each["title"], each["start"], each["end"]) for each in case["expect"])

    first = import_file(viewer, data)
    assert (first.status, first.problems) == ("DONE", ())
    assert sorted(shown(viewer, *window)) == expected

    for again in (data, exported(viewer)):
        job = import_file(viewer, again)
        assert (job.created, job.updated, job.unchanged) == (0, 0, first.created)

    import_file(stranger, exported(viewer))
    assert sorted(shown(stranger, *window)) == expected


def test_another_library_finds_the_same_week_in_the_export_of_a_busy_calendar(viewer):
    job = import_file(viewer, busy_calendar(60))
    assert (job.created, job.problems) == (100, ())

    monday = datetime.combine(date(2027, 12, 27), datetime.min.time(), ZoneInfo("Europe/Berlin"))
    calendar = icalendar.Calendar.from_ical(exported(viewer))
    theirs = recurring_ical_events.of(calendar).between(monday, monday + timedelta(7))
    ours = shown(viewer, "2027-12-27", 7)
    assert len(ours) > 60
    assert sorted((title, datetime.fromisoformat(start)) for title, start, _ in ours) == sorted(
        (str(event["SUMMARY"]), event.start) for event in theirs
    )
