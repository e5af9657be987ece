"""Whatever happens to a meeting, each guest ends with just what they are invited to."""

from contextlib import suppress
from datetime import date, timedelta
from random import Random

import icalendar
import pytest
import recurring_ical_events

from calendar_app.actions.events import create_event, occurrence_of
from calendar_app.actions.scopes import EditScope, delete_in_scope, edit_in_scope
from calendar_app.invitations import delivery
from calendar_app.invitations.answering import answer_invitation
from calendar_app.invitations.errands import TYPE
from calendar_app.invitations.inviting import AskedGuest, guest_list
from calendar_app.kept_lines.guests import Attendance
from calendar_app.repositories import events
from nexus_site.core.connection import using_table
from nexus_site.lib.errors import Refusal
from nexus_site.lib.moments import parse_moment, utc_now
from tests.calendar_app.support import entries
from tests.support.app import run_worker
from tests.support.meetings import MONDAY
from tests.support.tables import DyingTable, Killed

OUTSIDERS = ["sam@example.org", "kim@example.org"]
PEOPLE = [AskedGuest("bob"), AskedGuest("cat"), *(AskedGuest(email=it) for it in OUTSIDERS)]


class MailReader:
    """An outside guest's calendar, kept by the rules of RFC 5546 and none of the project's code."""

    def __init__(self):
        self.parts, self.sequences, self.had = {}, {}, set()

    def read(self, message):
        uid, first = str(message.event["UID"]), message.event
        slot = first["RECURRENCE-ID"].dt if "RECURRENCE-ID" in first else None
        sequence = max(part["SEQUENCE"] for part in message.parts)
        name = uid, slot, message.method, sequence
        assert name not in self.had, "It went twice"
        assert sequence >= max(self.sequences.get((uid, it), 0) for it in (None, slot))
        self.had.add(name)
        self.sequences[uid, slot] = sequence
        held = self.parts.setdefault(uid, {})
        if slot is None:
            held.clear()
        for part in message.parts:
            if message.method == "CANCEL":
                part["STATUS"] = "CANCELLED"
            held[part["RECURRENCE-ID"].dt if "RECURRENCE-ID" in part else None] = part
        if slot and message.method == "REQUEST" and (master := held.get(None)):
            excluded = [at for at in master.exdates if at != slot]
            master.pop("EXDATE", None)
            for at in excluded:
                master.add("EXDATE", at)

    def shown(self):
        calendar = icalendar.Calendar()
        for part in (each for held in self.parts.values() for each in held.values()):
            if part.get("STATUS") != "CANCELLED" or "RECURRENCE-ID" in part:
                calendar.add_component(part)
        found = recurring_ical_events.of(calendar).between(date(2037, 2, 1), date(2037, 8, 1))
        live = (each for each in found if each.get("STATUS") != "CANCELLED")
        return sorted((each.start, each.end, str(each["SUMMARY"])) for each in live)


def occurrences(party):
    """Each with the id of its series, and its recurrence id."""
    viewer = party.viewer
    for entry in entries(viewer, "2037-02-01", 180):
        slot = entry.recurrence_id and parse_moment(entry.recurrence_id)
        event = occurrence_of(viewer, entry.id, slot) if slot else events.get(viewer, entry.id)
        if not entry.is_cancelled:
            yield entry.id, slot, event


def organise(random, ann, number):
    viewer, found = ann.viewer, list(occurrences(ann))
    guests = random.sample(PEOPLE, random.randint(1, 4))
    if random.random() < 0.2:
        with suppress(StopIteration):
            ann.undo(is_redo=random.random() < 0.3)
        return
    if not found:
        rule = random.choice([None, *["FREQ=WEEKLY;COUNT=6"] * 3])
        times = {"start_utc": MONDAY, "start_tzid": "Europe/Berlin", "rrule": rule}
        create_event(viewer, title="Plan", guests=guest_list(viewer, guests), **times)
        return
    (id_, slot, event), scope = random.choice(found), random.choice(list(EditScope))
    change = random.choice(
        [
            None,
            {"title": f"Plan {number}"},
            {"color": random.choice(["red", "green"])},
            {"start_utc": event.start_utc + timedelta(hours=random.choice([1, 24]))},
            *[{"guests": guest_list(viewer, guests, event)}] * 2,
        ]
    )
    if change:
        edit_in_scope(viewer, id_, slot, scope, None, **change)
    else:
        delete_in_scope(viewer, id_, slot, scope)


def answer(random, guest):
    if found := list(occurrences(guest)):
        id_, slot, _ = random.choice(found)
        status = random.choice([Attendance.ACCEPTED, Attendance.TENTATIVE])
        answer_invitation(guest.viewer, id_, status, random.choice([None, slot]))


def seen_by(party, name):
    return sorted(
        (it.start_utc, it.end_utc, it.title, sorted((a.address, a.status) for a in it.attendees))
        for *_, it in occurrences(party)
        if name in (each.username or each.email for each in it.attendees)
    )


@pytest.mark.parametrize("seed", range(12))
def test_every_guest_has_what_they_are_invited_to(
    ann, bob, cat, table, time_machine, monkeypatch, seed
):
    random, readers = Random(seed), {each: MailReader() for each in OUTSIDERS}
    for number in range(20):
        monkeypatch.setattr(delivery, "MOST_GUESTS_AT_ONCE", random.choice([0, 12, 12]))
        lives_for = random.choice([1, 2, 3, 1000, 1000])
        with using_table(DyingTable(table, lives_for)), suppress(Killed, Refusal):
            if random.random() < 0.7:
                organise(random, ann, number)
            else:
                answer(random, random.choice([bob, cat]))
        time_machine.move_to(utc_now() + timedelta(seconds=20))
        # Before the worker, which would take them from the outbox.
        for message in ann.mail():
            readers[message.email].read(message)
        with using_table(DyingTable(table, random.randrange(6))), suppress(Killed):
            run_worker()
    for _ in range(2):
        time_machine.move_to(utc_now() + timedelta(minutes=5))
        run_worker()

    assert not [item for item in table.scan() if item.get("entityType") == TYPE]
    for name, guest in (("bob", bob), ("cat", cat)):
        assert seen_by(guest, name) == seen_by(ann, name)
        assert len(list(occurrences(guest))) == len(seen_by(guest, name))
    for email, reader in readers.items():
        assert reader.shown() == [each[:3] for each in seen_by(ann, email)]
