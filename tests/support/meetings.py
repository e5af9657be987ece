"""People who invite each other through the API, and the messages that wait to be mailed."""

from types import SimpleNamespace

import icalendar
import pytest

from calendar_app.invitations.outbox import remove_message, waiting_messages
from nexus_site.features.undo.actions import undo
from nexus_site.features.undo.stack import undo_ids_in_turn
from tests.support.app import Api
from tests.support.users import new_viewer

MONDAY = "2037-03-02T09:00:00Z"
OUTSIDER = "sam@example.org"


class Party(Api):
    def __init__(self, viewer):
        super().__init__(viewer)
        self._viewer = viewer

    @property
    def viewer(self):
        self._viewer.refresh()
        return self._viewer

    def invite(self, *guests, path="events", **fields):
        defaults = {"title": "Plan", "startUtc": MONDAY, "startTzid": "UTC"}
        return self.ok("POST", path, defaults | {"attendees": attendees(*guests)} | fields)

    def events(self):
        return self.ok("GET", "events")["items"]

    def only(self):
        [event] = self.events()
        return event

    def answer(self, event, status, recurrence_id=None):
        body = {"status": status, "recurrenceId": recurrence_id}
        return self.ok("POST", f"events/{event['id']}/answer", body)

    def shown(self):
        """Each uncancelled occurrence of March as "02T09 Plan"."""
        items = self.ok("GET", "occurrences?from=2037-03-01&days=31")["items"]
        return [f"{each['startUtc'][8:13]} {each['title']}" for each in items]

    def told(self):
        return [each["title"] for each in self.ok("GET", "notifications")["items"]]

    def undo(self, *, is_redo=False):
        """Of what was done with `viewer`, as on a page."""
        undo(self.viewer, next(undo_ids_in_turn(self.viewer, is_redo=is_redo)))

    def mail(self):
        """Takes what waits, as read by another parser than the project's."""
        taken = []
        for message in waiting_messages(self.viewer):
            remove_message(message)
            calendar = icalendar.Calendar.from_ical(message.calendar)
            assert calendar["METHOD"] == message.method
            parts = calendar.walk("VEVENT")
            taken.append(SimpleNamespace(**message._asdict(), parts=parts, event=parts[0]))
        return taken

    def mailed(self):
        """Each as "REQUEST sam 0", with the day of an occurrence after it."""
        return [
            f"{it.method} {it.email.partition('@')[0]} {it.event['SEQUENCE']}"
            + (f" {it.event['RECURRENCE-ID'].dt:%d}" if "RECURRENCE-ID" in it.event else "")
            for it in self.mail()
        ]


def attendees(*guests):
    return [{"email" if "@" in each else "username": each} for each in guests]


def answers(event):
    return {each["username"] or each["email"]: each["status"] for each in event["attendees"]}


@pytest.fixture
def ann(table):
    return Party(new_viewer("ann", "UTC"))


@pytest.fixture
def bob(table):
    return Party(new_viewer("bob", "UTC", email="bob@example.org"))


@pytest.fixture
def cat(table):
    return Party(new_viewer("cat", "UTC"))
