from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED

import pytest

from calendar_app.actions.calendars import create_calendar, edit_calendar
from calendar_app.repositories import calendars, events
from nexus_site.core.jobs import jobs
from nexus_site.features.imports.actions import start_import
from nexus_site.features.imports.importers import Upload, calendar_choices
from nexus_site.features.jobs.running import run_job
from nexus_site.lib.errors import InvalidInput
from tests.support.ical import import_file, vcalendar, vevent, zipped


def calendar_file(name, *uids):
    return vcalendar("METHOD:PUBLISH", f"X-WR-CALNAME:{name}", *(vevent(f"UID:{u}") for u in uids))


EXPORT = {
    "Takeout/Calendar/a.ics": calendar_file("Home", "one", "both"),
    "Takeout/Calendar/b.ICS": calendar_file("Work", "two", "both"),
    "Takeout/archive_browser.html": b"<html>",
    "__MACOSX/Takeout/Calendar/._a.ics": b"\0\5",
}


def filed(viewer):
    stored = list(events.every(viewer))
    return {
        calendar.name: sorted(each.uid for each in stored if each.calendar_id == calendar.id)
        for calendar in calendars.every(viewer)
    }


@pytest.mark.parametrize("compression", [ZIP_DEFLATED, ZIP_STORED])
def test_each_file_gets_a_calendar(viewer, compression):
    job = import_file(viewer, zipped(EXPORT, compression))
    assert (job.status, job.done, job.total, job.created, job.problems) == ("DONE", 4, 4, 4, ())
    assert filed(viewer) == {"Home": ["both", "one"], "Work": ["both", "two"]}


def test_a_chosen_calendar_takes_every_file(viewer):
    import_file(viewer, zipped(EXPORT), create_calendar(viewer, name="All").id)
    assert [import_file(viewer, zipped(EXPORT)).created for _ in range(2)] == [0, 0]
    assert filed(viewer) == {"All": ["both", "one", "two"]}


def test_renaming_a_calendar_here_or_at_its_source_doubles_nothing(viewer):
    import_file(viewer, zipped(EXPORT))
    edit_calendar(viewer, next(calendars.every(viewer)).id, None, name="Mine")
    later = {
        "a.ics": calendar_file("Home", "one", "new", "newer"),
        "b.ics": calendar_file("Office", "two", "both"),
    }
    job = import_file(viewer, zipped(later))
    assert (job.created, job.unchanged) == (2, 3)
    assert filed(viewer) == {"Mine": ["both", "new", "newer", "one"], "Work": ["both", "two"]}


def test_calendars_of_one_name_stay_apart(viewer):
    data = zipped({"a.ics": calendar_file("Club", "one"), "b.ics": calendar_file("Club", "two")})
    assert [import_file(viewer, data).created for _ in range(2)] == [2, 0]
    assert filed(viewer) == {"Club": ["one"], "Club (2)": ["two"]}


def test_a_bad_file_is_named_and_stops_nothing(viewer):
    job = import_file(viewer, zipped(EXPORT | {"bad.ics": b"<html>", "none.ics": vcalendar()}))
    assert job.created == 4
    assert job.problems == (
        "bad.ics was left out. This is not an iCalendar file: it has no BEGIN:VCALENDAR line.",
        "none.ics: The file holds no events.",
    )


def test_a_paused_import_carries_on_in_the_right_file(viewer):
    uids = {name: sorted(f"{name}{number}" for number in range(60)) for name in "AB"}
    data = zipped({f"{name}.ics": calendar_file(name, *uids[name]) for name in uids})
    job = start_import(viewer, Upload("export.zip", BytesIO(data)))
    while not run_job(viewer, job.id, should_pause=lambda: True):
        pass
    assert (jobs.get(viewer, job.id).created, filed(viewer)) == (120, uids)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped(EXPORT)[:-30], "damaged"),
        (zipped(EXPORT, ZIP_STORED).replace(b"Choir", b"Chair"), "damaged"),
        (zipped({}), "empty"),
        (zipped({f"{number}.ics": b"" for number in range(101)}), "Choose one calendar"),
    ],
    ids=["cut off", "altered", "empty", "many"],
)
def test_a_bad_zip_is_refused_before_a_job_starts(viewer, data, cause):
    with pytest.raises(InvalidInput, match=cause):
        import_file(viewer, data)
    assert list(jobs.every(viewer)) == []


def test_a_read_only_calendar_is_never_offered_filled_or_matched_by_name(viewer):
    feed = create_calendar(viewer, name="Home", feed_url="https://example.org/home.ics")
    assert calendar_choices(viewer) == []
    with pytest.raises(InvalidInput, match="read-only"):
        import_file(viewer, zipped(EXPORT), feed.id)
    assert import_file(viewer, zipped(EXPORT)).created == 4
    assert feed.id not in {event.calendar_id for event in events.every(viewer)}
