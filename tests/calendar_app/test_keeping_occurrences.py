"""Notes, links, reminders and files stay with their occurrence, and the trash gives one back."""

from datetime import timedelta

import pytest

from calendar_app.actions.calendars import default_calendar
from calendar_app.actions.events import edit_event
from calendar_app.actions.scopes import Scope, edit_in_scope
from calendar_app.repositories import events
from nexus_site.core.files import actions as file_actions
from nexus_site.core.files.repository import files
from nexus_site.core.links.reading import links_from
from nexus_site.core.links.syntax import link_text
from nexus_site.core.reference import Target
from nexus_site.core.targets import reference_to
from nexus_site.core.trash.entry import trash
from nexus_site.core.trash.purging import delete_for_good
from nexus_site.core.trash.restoring import restore
from nexus_site.core.undo import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import parse_moment
from nexus_site.store import Query
from notes_app.actions import create_note
from notes_app.meeting_notes import take_notes
from notes_app.repository import notes
from tasks_app.reminders.actions import create_reminder
from tasks_app.reminders.repository import reminders
from tests.calendar_app.support import column, delete, edit, nth, seen, weekly
from tests.files.test_api import upload
from tests.support.ical import import_file, vcalendar, vevent
from tests.support.users import signed_in


def reference(account, index):
    entry = nth(account, index)
    target = Target(type="EVENT", id=entry.id, recurrence_id=parse_moment(entry.recurrence_id))
    return reference_to(account, target)


def pointers_at(account, index):
    """A function that says where a meeting note, a link in a text and a reminder now lead."""
    shown = reference(account, index)
    note, text = take_notes(account, shown), create_note(account, body=link_text(shown))
    at = "2037-01-01T09:00:00Z"
    reminder = create_reminder(account, title="Agenda", trigger_utc=at, about=shown.target)

    def starts():
        account.refresh()
        own = notes.get(account, note.id)
        found = [
            reference_to(account, own.event),
            *links_from(account, own),
            *links_from(account, notes.get(account, text.id)),
            reference_to(account, reminders.get(account, reminder.id).about),
        ]
        assert len(found) == 4
        return {each and each.at for each in found}

    return starts


@pytest.mark.parametrize("scope", ["ALL", "FOLLOWING"])
@pytest.mark.parametrize(
    ("rule", "days"), [("DAILY", 1), ("WEEKLY", 7), ("WEEKLY", -1), ("WEEKLY;BYDAY=MO,WE", 2)]
)
def test_pointers_follow_a_move_even_onto_the_time_of_another(account, scope, rule, days):
    weekly(account, rrule=f"FREQ={rule};COUNT=6")
    pointers = {index: pointers_at(account, index) for index in (2, 3)}
    for _ in range(2):
        edit(account, 2, scope, start_utc=nth(account, 2).start + timedelta(days))
        assert all(at() == {nth(account, index).start} for index, at in pointers.items())
    undo(account, account.revision.number)
    assert all(at() == {nth(account, index).start} for index, at in pointers.items())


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
def test_pointers_follow_a_new_start_of_the_series_itself(account, api, rule, changes, start):
    series = weekly(account, rrule=f"FREQ={rule}")
    starts = pointers_at(account, 2)
    api.ok("PATCH", f"events/{series.id}", changes)
    assert starts() == {parse_moment(start)}


@pytest.mark.parametrize("header", ["X-WR-CALNAME:Club", "METHOD:REQUEST"])
def test_pointers_follow_a_new_start_that_a_file_brings(account, header):
    calendar_id, rule = default_calendar(account).id, "RRULE:FREQ=WEEKLY"
    import_file(account, vcalendar(header, vevent(rule)), calendar_id)
    starts = pointers_at(account, 2)
    later = vevent(rule, "SEQUENCE:1", "DTSTART;TZID=Europe/Berlin:20270323T200000")
    import_file(account, vcalendar(header, later), calendar_id)
    assert starts() == {parse_moment("2027-04-06T18:00:00Z")}


def test_files_and_reminders_show_in_a_part_that_was_split_off_twice(account, api):
    series = weekly(account)
    pointers_at(account, 4)
    file = upload(api).json()
    file_actions.attach(account, file["id"], Target(type="EVENT", id=series.id))
    for index in (1, 2):
        edit(account, index, "FOLLOWING", title=f"From {index}")
    last = nth(account, 4)
    assert [each.id for each in files.of_item(account, last.entity)] == [file["id"]]
    assert "Agenda" in signed_in(account).get(last.url, headers={"HX-Target": "panel"}).text


@pytest.fixture
def six(account):
    """The fourth has a title of its own, and the fifth was deleted long ago."""
    series = weekly(account, rrule="FREQ=WEEKLY;COUNT=6")
    edit(account, 3, "THIS", title="Outdoors")
    delete(account, 4, "THIS")
    delete_for_good(account, only_entry(account).id)
    return series


def only_entry(account):
    account.refresh()
    [entry] = trash.every(account)
    return entry


@pytest.mark.parametrize("is_split", [False, True])
@pytest.mark.parametrize(
    ("index", "scope"), [(1, "THIS"), (3, "THIS"), (1, "FOLLOWING"), (0, "ALL")]
)
def test_what_a_scope_deletes_is_one_entry_that_brings_it_back(
    account, six, is_split, index, scope
):
    if is_split:
        edit(account, 2, "FOLLOWING", "04-05T14:00")
    before, ids, starts = (
        seen(account),
        {e.id for e in events.every(account)},
        pointers_at(account, 3),
    )
    for _ in range(2):
        delete(account, index, scope)
        restore(account, only_entry(account).id)
        assert (seen(account), {e.id for e in events.every(account)}) == (before, ids)
    assert starts() == {nth(account, 3).start}
    delete(account, index, scope)
    undo(account, account.revision.number)
    assert (seen(account), list(trash.every(account))) == (before, [])


LATER_EDITS = {
    "renamed": lambda account: edit(account, 0, "ALL", title="Gym"),
    "moved": lambda account: edit(account, 0, "ALL", "03-24T18:00", title="Gym"),
    "split": lambda account: edit(account, 1, "FOLLOWING", "03-30T18:00", title="Gym"),
    "patched": lambda account: edit_event(
        account, nth(account, 0).id, None, start_utc="2027-03-23T17:00:00Z"
    ),
}


@pytest.mark.parametrize("later", LATER_EDITS)
@pytest.mark.parametrize(("index", "scope"), [(2, "THIS"), (3, "THIS"), (2, "FOLLOWING")])
def test_it_comes_back_as_if_it_had_been_there_for_later_edits(account, six, later, index, scope):
    LATER_EDITS[later](account)
    expected = seen(account)
    undo(account, account.revision.number)
    starts = pointers_at(account, index)

    delete(account, index, scope)
    LATER_EDITS[later](account)
    restore(account, only_entry(account).id)
    assert seen(account) == expected
    assert starts() == {nth(account, index).start}
    delete(account, 0, "ALL")
    assert seen(account) == []


@pytest.mark.parametrize("rule", ["FREQ=WEEKLY;COUNT=2", None])
def test_an_occurrence_that_the_rule_no_longer_gives_returns_to_its_own_time(account, six, rule):
    delete(account, 3, "THIS")
    edit_in_scope(account, six.id, None, Scope.ALL, None, rrule=rule)
    before = seen(account)
    restore(account, only_entry(account).id)
    assert seen(account) == [*before, "04-12 09:00 Outdoors"]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2), (0, 2, 1)])
def test_several_deletions_come_back_in_any_order(account, six, order):
    before = seen(account)
    for index, scope in [(4, "THIS"), (3, "FOLLOWING"), (1, "FOLLOWING")]:
        delete(account, index, scope)
    entries = list(trash.every(account))
    for index in order:
        restore(account, entries[index].id)
    assert seen(account) == before


def test_occurrences_that_changed_places_come_back(account, six):
    edit(account, 1, "THIS", "04-07T09:00")
    before = seen(account)
    delete(account, 2, "FOLLOWING")
    restore(account, only_entry(account).id)
    assert seen(account) == before


def test_restoring_never_doubles_dates_that_the_series_has_again(account, six):
    delete(account, 2, "FOLLOWING")
    edit(account, 0, "ALL", rrule="FREQ=WEEKLY;COUNT=4")
    with pytest.raises(InvalidInput, match="repeats on those dates again"):
        restore(account, only_entry(account).id)
    assert len(column(account, 0)) == 4


def test_an_occurrence_waits_for_its_series_and_goes_for_good_with_it(account, six):
    delete(account, 3, "THIS")
    assert "Occurrence on 12 Apr 2027" in signed_in(account).get("/trash/").text
    delete(account, 0, "ALL")
    occurrence, series = trash.every(account)
    with pytest.raises(InvalidInput, match="Restore that first"):
        restore(account, occurrence.id)
    delete_for_good(account, series.id)
    assert list(trash.every(account)) == []


@pytest.mark.parametrize("scope", ["THIS", "FOLLOWING"])
def test_deleting_it_for_good_erases_its_text_and_keeps_the_series(account, table, six, scope):
    delete(account, 3, scope)
    left = seen(account)
    delete_for_good(account, only_entry(account).id)
    assert "Outdoors" not in str(
        list(table.query_all(Query.prefix(account.partition.key, "PRIOR")))
    )
    assert seen(account) == left


def test_pointers_outlive_the_part_that_they_were_made_in(account, api):
    series = weekly(account)
    starts, file = pointers_at(account, 3), upload(api).json()
    file_actions.attach(account, file["id"], Target(type="EVENT", id=series.id))
    edit(account, 1, "FOLLOWING", "03-30T18:00")
    delete(account, 0, "THIS")
    assert events.find(account, series.id) is None
    assert starts() == {nth(account, 2).start}
    assert [each.id for each in files.of_item(account, nth(account, 2).entity)] == [file["id"]]


def test_an_occurrence_that_a_device_deletes_goes_to_the_trash(account, dav):
    path, rule = f"{default_calendar(account).id}/a.ics", "RRULE:FREQ=WEEKLY;COUNT=4"
    dav.put(path, vcalendar(vevent(rule)))
    before = seen(account)
    dav.put(path, vcalendar(vevent(rule, "EXDATE:20270329T170000Z,20270405T170000Z")))
    assert only_entry(account).detail == "Occurrence on 29 Mar 2027 and 1 more"
    restore(account, only_entry(account).id)
    assert seen(account) == before
