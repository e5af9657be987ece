"""Notes, links, reminders and files stay with their occurrence, and the trash gives one back."""

from datetime import timedelta

import pytest

from calendar_app.actions.calendars import default_calendar
from calendar_app.actions.events import edit_event
from calendar_app.actions.scopes import EditScope, edit_in_scope
from calendar_app.repositories import events
from nexus_site.core.reference import Target
from nexus_site.core.targets import reference_to
from nexus_site.core.trash_entry import trash
from nexus_site.features.files import actions as file_actions
from nexus_site.features.files.repository import files
from nexus_site.features.links.reading import links_from
from nexus_site.features.links.syntax import link_text
from nexus_site.features.trash.purging import delete_for_good
from nexus_site.features.trash.restoring import restore
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import parse_moment
from nexus_site.store import Query
from notes_app.actions import create_note
from notes_app.repository import notes
from tasks_app.reminders.actions import create_reminder
from tasks_app.repositories.reminders import reminders
from tests.calendar_app.support import column, delete, edit, nth, seen, weekly
from tests.files.test_api import upload
from tests.support.ical import import_file, vcalendar, vevent
from tests.support.users import signed_in


def reference(viewer, index):
    entry = nth(viewer, index)
    target = Target(type="EVENT", id=entry.id, recurrence_id=parse_moment(entry.recurrence_id))
    return reference_to(viewer, target)


def links_at(viewer, index):
    """A function that says where a meeting note, a link in a text and a reminder now lead."""
    shown = reference(viewer, index)
    note = create_note(viewer, title="Minutes", event=shown.target, links=[shown.target])
    text = create_note(viewer, body=link_text(shown))
    at = "2037-01-01T09:00:00Z"
    reminder = create_reminder(viewer, title="Agenda", trigger_utc=at, about=shown.target)

    def starts():
        viewer.refresh()
        own = notes.get(viewer, note.id)
        found = [
            reference_to(viewer, own.event),
            *links_from(viewer, own),
            *links_from(viewer, notes.get(viewer, text.id)),
            reference_to(viewer, reminders.get(viewer, reminder.id).about),
        ]
        assert len(found) == 4
        return {each and each.at for each in found}

    return starts


@pytest.mark.parametrize("scope", ["ALL", "FOLLOWING"])
@pytest.mark.parametrize(
    ("rule", "days"), [("DAILY", 1), ("WEEKLY", 7), ("WEEKLY", -1), ("WEEKLY;BYDAY=MO,WE", 2)]
)
def test_links_follow_a_move_even_onto_the_time_of_another(viewer, scope, rule, days):
    weekly(viewer, rrule=f"FREQ={rule};COUNT=6")
    links = {index: links_at(viewer, index) for index in (2, 3)}
    for _ in range(2):
        edit(viewer, 2, scope, start_utc=nth(viewer, 2).start + timedelta(days))
        assert all(at() == {nth(viewer, index).start} for index, at in links.items())
    undo(viewer, viewer.revision.number)
    assert all(at() == {nth(viewer, index).start} for index, at in links.items())


@pytest.mark.parametrize(
    ("rule", "changes", "start"),
    [
        ("WEEKLY", {"startUtc": "2027-03-23T06:00:00Z"}, "2027-04-06T05:00:00Z"),
        ("DAILY", {"startUtc": "2027-03-02T09:00:00Z"}, "2027-03-24T09:00:00Z"),
        ("MONTHLY;BYDAY=4MO", {"startUtc": "2027-03-02T08:00:00Z"}, "2027-05-04T07:00:00Z"),
        ("WEEKLY", {"startUtc": "2027-03-22T09:00", "startTzid": "UTC"}, "2027-04-05T09:00:00Z"),
        ("WEEKLY", {"isAllDay": True}, "2027-04-05"),
    ],
)
def test_links_follow_a_new_start_of_the_series_itself(viewer, api, rule, changes, start):
    series = weekly(viewer, rrule=f"FREQ={rule}")
    starts = links_at(viewer, 2)
    api.ok("PATCH", f"events/{series.id}", changes)
    assert starts() == {parse_moment(start)}


@pytest.mark.parametrize("header", ["X-WR-CALNAME:Club", "METHOD:REQUEST"])
def test_links_follow_a_new_start_that_a_file_brings(viewer, header):
    calendar_id, rule = default_calendar(viewer).id, "RRULE:FREQ=WEEKLY"
    import_file(viewer, vcalendar(header, vevent(rule)), calendar_id)
    starts = links_at(viewer, 2)
    later = vevent(rule, "SEQUENCE:1", "DTSTART;TZID=Europe/Berlin:20270323T200000")
    import_file(viewer, vcalendar(header, later), calendar_id)
    assert starts() == {parse_moment("2027-04-06T18:00:00Z")}


def test_files_and_reminders_show_in_a_part_that_was_split_off_twice(viewer, api):
    series = weekly(viewer)
    links_at(viewer, 4)
    file = upload(api).json()
    file_actions.attach(viewer, file["id"], Target(type="EVENT", id=series.id))
    for index in (1, 2):
        edit(viewer, index, "FOLLOWING", title=f"From {index}")
    last = nth(viewer, 4)
    assert [each.id for each in files.of_item(viewer, last.entity)] == [file["id"]]
    assert "Agenda" in signed_in(viewer).get(last.url, headers={"HX-Target": "panel"}).text


@pytest.fixture
def six(viewer):
    """The fourth has a title of its own, and the fifth was deleted long ago."""
    series = weekly(viewer, rrule="FREQ=WEEKLY;COUNT=6")
    edit(viewer, 3, "THIS", title="Outdoors")
    delete(viewer, 4, "THIS")
    delete_for_good(viewer, only_entry(viewer).id)
    return series


def only_entry(viewer):
    viewer.refresh()
    [entry] = trash.every(viewer)
    return entry


@pytest.mark.parametrize("is_split", [False, True])
@pytest.mark.parametrize(
    ("index", "scope"), [(1, "THIS"), (3, "THIS"), (1, "FOLLOWING"), (0, "ALL")]
)
def test_what_a_scope_deletes_is_one_entry_that_brings_it_back(viewer, six, is_split, index, scope):
    if is_split:
        edit(viewer, 2, "FOLLOWING", "04-05T14:00")
    before, ids, starts = (
        seen(viewer),
        {e.id for e in events.every(viewer)},
        links_at(viewer, 3),
    )
    for _ in range(2):
        delete(viewer, index, scope)
        restore(viewer, only_entry(viewer).id)
        assert (seen(viewer), {e.id for e in events.every(viewer)}) == (before, ids)
    assert starts() == {nth(viewer, 3).start}
    delete(viewer, index, scope)
    undo(viewer, viewer.revision.number)
    assert (seen(viewer), list(trash.every(viewer))) == (before, [])


LATER_EDITS = {
    "renamed": lambda viewer: edit(viewer, 0, "ALL", title="Gym"),
    "moved": lambda viewer: edit(viewer, 0, "ALL", "03-24T18:00", title="Gym"),
    "split": lambda viewer: edit(viewer, 1, "FOLLOWING", "03-30T18:00", title="Gym"),
    "patched": lambda viewer: edit_event(
        viewer, nth(viewer, 0).id, None, start_utc="2027-03-23T17:00:00Z"
    ),
}


@pytest.mark.parametrize("later", LATER_EDITS)
@pytest.mark.parametrize(("index", "scope"), [(2, "THIS"), (3, "THIS"), (2, "FOLLOWING")])
def test_it_comes_back_as_if_it_had_been_there_for_later_edits(viewer, six, later, index, scope):
    LATER_EDITS[later](viewer)
    expected = seen(viewer)
    undo(viewer, viewer.revision.number)
    starts = links_at(viewer, index)

    delete(viewer, index, scope)
    LATER_EDITS[later](viewer)
    restore(viewer, only_entry(viewer).id)
    assert seen(viewer) == expected
    assert starts() == {nth(viewer, index).start}
    delete(viewer, 0, "ALL")
    assert seen(viewer) == []


@pytest.mark.parametrize("rule", ["FREQ=WEEKLY;COUNT=2", None])
def test_an_occurrence_that_the_rule_no_longer_gives_returns_to_its_own_time(viewer, six, rule):
    delete(viewer, 3, "THIS")
    edit_in_scope(viewer, six.id, None, EditScope.ALL, None, rrule=rule)
    before = seen(viewer)
    restore(viewer, only_entry(viewer).id)
    assert seen(viewer) == [*before, "04-12 09:00 Outdoors"]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2), (0, 2, 1)])
def test_several_deletions_come_back_in_any_order(viewer, six, order):
    before = seen(viewer)
    for index, scope in [(4, "THIS"), (3, "FOLLOWING"), (1, "FOLLOWING")]:
        delete(viewer, index, scope)
    entries = list(trash.every(viewer))
    for index in order:
        restore(viewer, entries[index].id)
    assert seen(viewer) == before


def test_occurrences_that_changed_places_come_back(viewer, six):
    edit(viewer, 1, "THIS", "04-07T09:00")
    before = seen(viewer)
    delete(viewer, 2, "FOLLOWING")
    restore(viewer, only_entry(viewer).id)
    assert seen(viewer) == before


def test_restoring_never_doubles_dates_that_the_series_has_again(viewer, six):
    delete(viewer, 2, "FOLLOWING")
    edit(viewer, 0, "ALL", rrule="FREQ=WEEKLY;COUNT=4")
    with pytest.raises(InvalidInput, match="repeats on those dates again"):
        restore(viewer, only_entry(viewer).id)
    assert len(column(viewer, 0)) == 4


def test_an_occurrence_waits_for_its_series_and_goes_for_good_with_it(viewer, six):
    delete(viewer, 3, "THIS")
    assert "Occurrence on 12 Apr 2027" in signed_in(viewer).get("/trash/").text
    delete(viewer, 0, "ALL")
    occurrence, series = trash.every(viewer)
    with pytest.raises(InvalidInput, match="Restore that first"):
        restore(viewer, occurrence.id)
    delete_for_good(viewer, series.id)
    assert list(trash.every(viewer)) == []


@pytest.mark.parametrize("scope", ["THIS", "FOLLOWING"])
def test_deleting_it_for_good_erases_its_text_and_keeps_the_series(viewer, table, six, scope):
    delete(viewer, 3, scope)
    left = seen(viewer)
    delete_for_good(viewer, only_entry(viewer).id)
    assert "Outdoors" not in str(list(table.query_all(Query.prefix(viewer.partition.key, "PRIOR"))))
    assert seen(viewer) == left


def test_links_outlive_the_part_that_they_were_made_in(viewer, api):
    series = weekly(viewer)
    starts, file = links_at(viewer, 3), upload(api).json()
    file_actions.attach(viewer, file["id"], Target(type="EVENT", id=series.id))
    edit(viewer, 1, "FOLLOWING", "03-30T18:00")
    delete(viewer, 0, "THIS")
    assert events.find(viewer, series.id) is None
    assert starts() == {nth(viewer, 2).start}
    assert [each.id for each in files.of_item(viewer, nth(viewer, 2).entity)] == [file["id"]]


def test_an_occurrence_that_a_device_deletes_goes_to_the_trash(viewer, dav):
    path, rule = f"{default_calendar(viewer).id}/a.ics", "RRULE:FREQ=WEEKLY;COUNT=4"
    dav.put(path, vcalendar(vevent(rule)))
    before = seen(viewer)
    dav.put(path, vcalendar(vevent(rule, "EXDATE:20270329T170000Z,20270405T170000Z")))
    assert only_entry(viewer).detail == "Occurrence on 29 Mar 2027 and 1 more"
    restore(viewer, only_entry(viewer).id)
    assert seen(viewer) == before
