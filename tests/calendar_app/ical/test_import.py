from contextlib import suppress
from datetime import UTC, datetime, timedelta
from io import BytesIO
from itertools import cycle

import pytest

from calendar_app.actions.calendars import create_calendar, delete_calendar
from calendar_app.actions.events import delete_occurrence, edit_event, edit_occurrence
from calendar_app.repositories import calendars, events
from nexus_site.core.jobs import jobs
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.actions import start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.features.jobs.running import run_job
from nexus_site.lib.errors import InvalidInput
from nexus_site.store import Unavailable
from tests.support.app import on_both_back_ends
from tests.support.ical import exported, import_file, shown, vcalendar, vevent
from tests.support.task_imports import counts

WEEKLY = "RRULE:FREQ=WEEKLY;COUNT=3"
SECOND_WEEK = datetime(2027, 3, 29, 17, tzinfo=UTC)
MOVED = vevent("RECURRENCE-ID:20270329T170000Z", "DTSTART:20270330T170000Z", "SUMMARY:Moved")


def titles(viewer):
    return [title for title, _, _ in shown(viewer)]


def only_master(viewer):
    [master] = (event for event in events.every(viewer) if not event.is_override)
    return master


def daily_series(title, overrides, hour=9, sequence=0):
    """A series of which every occurrence is overridden."""
    starts = [datetime(2027, 3, 1, hour) + timedelta(day) for day in range(overrides)]
    shared = f"SEQUENCE:{sequence}", f"SUMMARY:{title}"
    master = vevent(
        f"DTSTART:{starts[0]:%Y%m%dT%H%M%S}Z", f"RRULE:FREQ=DAILY;COUNT={overrides}", *shared
    )
    times = (f"{start:%Y%m%dT%H%M%S}Z" for start in starts)
    return vcalendar(
        master, *(vevent(f"RECURRENCE-ID:{t}", f"DTSTART:{t}", *shared) for t in times)
    )


@on_both_back_ends
def test_a_series_is_imported_updated_and_exported(viewer):
    assert counts(import_file(viewer, vcalendar(vevent(WEEKLY), MOVED))) == (1, 0, 0)
    assert titles(viewer) == ["Choir", "Moved", "Choir"]

    newer = vcalendar(vevent(WEEKLY, "SEQUENCE:1", "SUMMARY:Band"))
    assert counts(import_file(viewer, newer)) == (0, 1, 0)
    assert titles(viewer) == ["Band"] * 3
    assert exported(viewer).count(b"BEGIN:VEVENT") == len(list(events.every(viewer))) == 1


@pytest.mark.parametrize(
    ("lines", "title", "outcome"),
    [
        (["SEQUENCE:3", "SUMMARY:Band"], "Band", (0, 1, 0)),
        (["SEQUENCE:2", "SUMMARY:Band"], "Band", (0, 1, 0)),
        (["SEQUENCE:1", "SUMMARY:Band"], "Choir", (0, 0, 1)),
        (["SEQUENCE:2", "SUMMARY:Band", "LAST-MODIFIED:20260101T000000Z"], "Choir", (0, 0, 1)),
        (["SEQUENCE:2", "DTSTAMP:20280101T000000Z"], "Choir", (0, 0, 1)),
    ],
)
def test_importing_again_takes_the_later_version(viewer, lines, title, outcome):
    import_file(viewer, vcalendar(vevent("SEQUENCE:2", "LAST-MODIFIED:20270101T000000Z")))
    assert counts(import_file(viewer, vcalendar(vevent(*lines)))) == outcome
    assert titles(viewer) == [title]


def test_importing_again_keeps_what_the_user_has_changed(viewer):
    file = vcalendar(vevent(WEEKLY), MOVED)
    import_file(viewer, file)
    master = edit_event(viewer, only_master(viewer).id, None, title="Mine")
    delete_occurrence(viewer, master.id, SECOND_WEEK)
    edit_occurrence(viewer, master.id, SECOND_WEEK + timedelta(7), None, title="Last")

    assert counts(import_file(viewer, file)) == (0, 0, 1)
    assert titles(viewer) == ["Mine", "Last"]


@pytest.mark.parametrize(
    "parts",
    [(MOVED, vevent(WEEKLY)), (vevent(WEEKLY), MOVED)],
    ids=["override first", "master first"],
)
def test_a_master_and_its_override_may_arrive_in_separate_files(viewer, parts):
    for part in parts * 2:
        import_file(viewer, vcalendar(part))
    assert titles(viewer) == ["Choir", "Moved", "Choir"]
    assert len(list(events.every(viewer))) == 2


def test_a_waiting_override_takes_the_form_of_its_master(viewer):
    import_file(
        viewer, vcalendar(vevent("RECURRENCE-ID:20270329", "DTSTART:20270330", "SUMMARY:Moved"))
    )
    import_file(viewer, vcalendar(vevent(WEEKLY)))
    assert titles(viewer) == ["Choir", "Moved", "Choir"]


def test_identical_events_without_a_uid_are_all_kept_and_never_doubled(viewer):
    file = vcalendar(vevent("UID:"), vevent("UID:"))
    assert [counts(import_file(viewer, file)) for _ in range(2)] == [(2, 0, 0), (0, 0, 2)]


def test_the_remnant_of_a_shortened_series_is_left_out(viewer):
    remnant = vevent("RECURRENCE-ID:20270503T170000Z", "DTSTART:20270503T170000Z", WEEKLY)
    job = import_file(viewer, vcalendar(vevent(WEEKLY, "SEQUENCE:1"), remnant))
    assert titles(viewer) == ["Choir"] * 3
    assert "earlier version of its series" in job.problems[0]


def test_bad_events_are_named_and_stop_nothing(viewer):
    too_large = ["UID:large", "SUMMARY:Large", f"DTEND;X-NOTE={'x' * 450_000}:20270322T200000Z"]
    file = vcalendar(
        vevent("UID:first"),
        vevent("UID:bad", "SUMMARY:Bad", "DTSTART:20270230T100000"),
        vevent(*too_large),
        vevent("UID:last"),
        "BEGIN:VFREEBUSY\r\nEND:VFREEBUSY",
        vevent("UID:cut", "SUMMARY:Cut"),
    )
    job = import_file(viewer, file[: file.rindex(b"END:VEVENT")])
    assert (job.status, job.done, job.total, counts(job)) == ("DONE", 5, 5, (2, 0, 0))
    assert job.problems == (
        "The file stops before its end, so events may be missing. Export it again.",
        "Nexus does not import busy times, so these (1) were left out.",
        "“Bad” (2027-02-30, bad) was left out. Its DTSTART “20270230T100000” cannot be read.",
        "“Large” (2027-03-22, large) was left out. This is too large to store: "
        "one item can hold 400 KB in all.",
        "“Cut” (2027-03-22, cut) was left out. The file stops in the middle of it.",
    )


@pytest.mark.parametrize(
    ("header", "name"), [([], "club"), (["X-WR-CALNAME:Ours\\, all"], "Ours, all")]
)
def test_a_file_gets_a_calendar_of_its_own_once(viewer, header, name):
    for _ in range(2):
        import_file(viewer, vcalendar(*header, vevent()))
    assert [calendar.name for calendar in calendars.every(viewer)] == [name]


def test_a_file_without_events_says_so_and_makes_no_calendar(viewer):
    assert import_file(viewer, vcalendar()).problems == ("The file holds no events.",)
    assert list(calendars.every(viewer)) == []


def test_nobody_imports_into_another_users_calendar(viewer, stranger):
    theirs = create_calendar(stranger, name="Private")
    with pytest.raises(InvalidInput, match="does not exist"):
        import_file(viewer, vcalendar(vevent()), theirs.id)


def started(viewer, data):
    return start_import(viewer, Upload("club.ics", BytesIO(data))).id


def test_an_import_carries_on_from_where_it_was_paused(viewer):
    job_id = started(viewer, vcalendar(*(vevent(f"UID:{number}") for number in range(120))))
    progress = []
    while not run_job(Viewer.load(viewer.user_id), job_id, should_pause=lambda: True):
        progress.append(jobs.get(viewer, job_id).done)
    assert progress == sorted(set(progress))
    assert len(progress) > 2
    assert (
        counts(jobs.get(viewer, job_id)) == (len(list(events.every(viewer))), 0, 0) == (120, 0, 0)
    )


def test_an_import_ends_when_its_calendar_is_deleted(viewer):
    job_id = started(viewer, vcalendar(vevent()))
    run_job(viewer, job_id, should_pause=lambda: True)
    delete_calendar(viewer, next(calendars.every(viewer)).id)
    run_job(viewer, job_id, should_pause=lambda: False)
    assert jobs.get(viewer, job_id).problems == ("The calendar was deleted during the import.",)


def test_a_large_series_is_never_seen_half_changed_though_every_third_commit_fails(
    viewer, table, monkeypatch
):
    transact, seen, failures = table.transact, set(), cycle([False, False, True])

    def crash_or_look(writes):
        is_progress_alone = len(writes) == 1
        if not is_progress_alone and next(failures):
            raise Unavailable("The table is away.")
        transact(writes)
        with monkeypatch.context() as healthy:
            healthy.setattr(table, "transact", transact)
            found = shown(Viewer.load(viewer.user_id), days=200)
        seen.add((len(found), *{title for title, _, _ in found}))

    for file in (daily_series("Old", 110), daily_series("New", 110, hour=10, sequence=1)):
        job_id = started(viewer, file)
        with monkeypatch.context() as patch:
            patch.setattr(table, "transact", crash_or_look)
            for _ in range(20):
                with suppress(Unavailable):
                    run_job(Viewer.load(viewer.user_id), job_id, should_pause=lambda: False)
        viewer.refresh()
        assert jobs.get(viewer, job_id).status == "DONE"

    assert seen == {(0,), (110, "Old"), (110, "New")}
    assert exported(viewer).count(b"BEGIN:VEVENT") == 111


def test_a_master_that_does_not_repeat_adopts_its_waiting_override(viewer):
    moved = vevent("RECURRENCE-ID:20270322T180000Z", "DTSTART:20270323T180000Z", "SUMMARY:Moved")
    for part in (moved, vevent()):
        import_file(viewer, vcalendar(part))
    assert titles(viewer) == ["Moved"]
    assert exported(viewer).count(b"BEGIN:VEVENT") == 2


def test_a_series_stored_just_before_a_crash_still_counts_as_created(viewer, monkeypatch):
    def crash(*_):
        raise Unavailable("The table is away.")

    job_id = started(viewer, vcalendar(vevent(WEEKLY), MOVED))
    with monkeypatch.context() as patch:
        patch.setattr("calendar_app.ical.importing.save_job", crash)
        with pytest.raises(Unavailable):
            run_job(viewer, job_id, should_pause=lambda: False)
    run_job(viewer, job_id, should_pause=lambda: False)
    assert counts(jobs.get(viewer, job_id)) == (1, 0, 0)
