import json
from datetime import datetime
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr

from nexus_site.core.viewer import Viewer

# Each is said on Friday 1 January 2027 at 15:00 in New York, and lists only what matters.
CASES = Path(__file__).with_name("model_labelled.jsonl").read_text().splitlines()
ZONE = ZoneInfo("America/New_York")
TIMES = {"start": "startUtc", "end": "endUtc", "due": "dueUtc", "at": "triggerUtc"}


@pytest.fixture
def read(api):
    api.ok("PATCH", "preferences", {"defaultTzid": ZONE.key, "dateOrder": "MDY"})
    return lambda text: api.ok("POST", "phrases", {"text": text, "now": "2027-01-01T20:00:00Z"})


def local(value):
    is_instant = value and value.endswith("Z")
    return f"{datetime.fromisoformat(value).astimezone(ZONE):%FT%R}" if is_instant else value or ""


def as_labelled(item, case, family):
    seen = item | {"text": case["text"], "inFamily": item.get("calendarId") == family}
    for name, field in TIMES.items():
        seen[name] = local(item.get(field))[: len(case.get(name, "")) or None]
    if item.get("rrule"):
        start = local(item.get("dueUtc") or item.get("startUtc") or item["triggerUtc"])
        days = rrulestr(item["rrule"], dtstart=datetime.fromisoformat(start), ignoretz=True)
        seen["first"] = [f"{day:%m-%d}" for day in islice(days, len(case.get("first", ())))]
    return {name: seen.get(name) for name in case} | {"doubt": bool(item["doubts"])}


def test_each_phrase_is_right_or_doubted_as_labelled(api, read):
    family = api.ok("POST", "calendars", {"name": "Family"})["id"]
    for case in map(json.loads, CASES):
        assert as_labelled(read(case["text"]), case, family) == {"doubt": False} | case


def test_nothing_is_stored(read, viewer):
    before = Viewer.load(viewer.user_id).revision
    item = read("Lunch Friday 1pm")
    assert Viewer.load(viewer.user_id).revision == before
    assert ("id" in item, item["calendarId"]) == (False, None)


def test_the_defaults_and_the_date_order_are_the_users(api, read):
    api.ok("POST", "calendars", {"name": "Personal"})
    work = api.ok("POST", "calendars", {"name": "Work"})["id"]
    chosen = {"dateOrder": "DMY", "defaultCalendarId": work, "defaultAlarmMinutes": 10}
    api.ok("PATCH", "preferences", chosen)
    item = read("Dentist 1/12 3pm")
    assert (item["startUtc"], item["calendarId"]) == ("2027-12-01T20:00:00Z", work)
    assert item["reminderMinutes"] == [10]
    assert read("Dentist 1/12 3pm no alarm")["reminderMinutes"] == []


def test_a_series_keeps_its_zone_and_its_exceptions(read):
    item = read("Sync every Monday 4pm CET except Jan 18")
    assert (item["startTzid"], item["exdates"]) == ("Europe/Berlin", ["2027-01-18T15:00:00Z"])


def test_a_repeat_that_cannot_be_is_a_doubt(read):
    item = read("Run every day starting 1 June 9am until 2027-05-20")
    assert item["doubts"] == ["The repeat ends before it starts."]


@pytest.mark.parametrize("text", ["", "x" * 501])
def test_what_cannot_be_read_is_refused(api, text):
    assert 400 <= api.send("POST", "phrases", {"text": text}).status_code < 500
