"""One user's day, through the real views and the real worker."""

import re
from datetime import timedelta
from html import unescape
from itertools import count, cycle, takewhile

from django.test import override_settings

from nexus_site.core.entity import new_id
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import utc_now
from tasks_app.repositories.tasks import tasks
from tests.cost.tab import PAGES, interval
from tests.cost.used_account import SENTENCE
from tests.support.app import Api

CREATING, AUTOSAVES = "Creating items", "Autosaves"
FINISHING, ACCESS = "Completing tasks, answering alerts", "Session renewal, rate counters"

# The tests' settings turn it off.
DEFAULT_RATE_LIMIT = 1200
_WAKING_DAY = timedelta(hours=14)
_CHARACTERS_A_SECOND = 4
# Typing comes in runs of five seconds, with these pauses between them.
_RUN_SECONDS, _PAUSES = 5, (0.5, 1, 0.5, 3)
_SAVE_AFTER = interval("behaviours/note-editor.js", "PAUSE_MS").total_seconds()
_SAVE_WITHIN = interval("behaviours/note-editor.js", "LONGEST_WAIT_MS").total_seconds()
_ROUND = [
    ("Today", "/today/"),
    ("Board", "/tasks/"),
    ("Week", "/"),
    ("Next week", None),
    ("Notes", "/notes/"),
    ("Week", "/"),
    ("Month", "/calendar/month/"),
    ("Today", "/today/"),
    ("Reminders", "/reminders/"),
    ("Week", "/"),
]


class Day:
    def __init__(self, tab, viewer, inputs):
        self.tab, self.user_id, self.inputs = tab, viewer.user_id, inputs
        self.api, self.zone = Api(viewer), viewer.zone
        self._pages, self._event_numbers = cycle(_ROUND), count()

    def live(self):
        """From now until the same time tomorrow."""
        tab, inputs, start = self.tab, self.inputs, utc_now()
        steps = _spread(*self.counted_steps())
        typing = inputs.notes * inputs.typing_seconds
        gap = max(inputs.visible_minutes * 60 - typing, 0) / len(steps)
        tab.load(ACCESS, "First page, which renews the session", "/")
        for visit in range(inputs.visits):
            if visit:
                tab.wait_until(start + _WAKING_DAY * visit / inputs.visits)
                tab.show()
            first, last = (len(steps) * n // inputs.visits for n in (visit, visit + 1))
            for step in steps[first:last]:
                tab.wait(gap / 2)
                self.answer_alerts()
                step()
                tab.wait(gap / 2)
            tab.hide()
        # A minute over, since a session is renewed only once it is more than a day old.
        tab.wait_until(start + timedelta(days=1, minutes=1))

    def counted_steps(self):
        inputs = self.inputs
        return [
            (self.open_page, inputs.pages - 1),
            (self.create_event, inputs.events),
            (self.create_task, inputs.tasks),
            (self.create_reminder, inputs.reminders),
            (self.write_note, inputs.notes),
            (self.complete_task, inputs.completions),
            (self.call_api, inputs.api_calls),
        ]

    def open_page(self):
        name, url = next(self._pages)
        if url:
            self.tab.visit(name, url)
        else:
            self.tab.step_to_next_week()

    def create_event(self):
        number = next(self._event_numbers) % self.inputs.events
        has_alarm = number * self.inputs.alarms % self.inputs.events < self.inputs.alarms
        start = self._in(hours=1 if has_alarm else 24 * (number + 1))
        end = start + timedelta(hours=1)
        form = self.tab.open_panel("Form", "/events/new/")
        title = "Review of the launch plan"
        self.tab.get(PAGES, "Title, read", f"/quick-add/title/?type=EVENT&text={title}")
        fields = {
            "title": title,
            "start_date": start.date(),
            "start_time": f"{start:%H:%M}",
            "end_date": end.date(),
            "end_time": f"{end:%H:%M}",
            "zone": str(self.zone),
            "calendar_id": re.search(r'(?s)name="calendar_id".*?value="([\w-]+)"', form)[1],
            "location": "Room 2",
            "description": SENTENCE,
            "status": "CONFIRMED",
            "is_transparent": "False",
            "reminder_minutes": [10] if has_alarm else [],
        }
        self._save(CREATING, "Create an event", "/events/new/", fields)

    def create_task(self):
        fields = {"title": "Send the draft to the printer", "status": "BACKLOG", "priority": 3}
        self._save(CREATING, "Create a task", "/tasks/add/", fields)

    def create_reminder(self):
        due = self._in(hours=1)
        self.tab.open_panel("Form", "/reminders/new/")
        fields = {"title": "Call the dentist", "date": due.date(), "time": f"{due:%H:%M}"}
        self._save(CREATING, "Create a reminder", "/reminders/new/", fields)

    def write_note(self):
        tab, note_id, base, began = self.tab, new_id(), "", utc_now()
        tab.open_panel("Form", "/notes/new/")
        for second in self.save_times():
            tab.wait_until(began + timedelta(seconds=second))
            length = int(second * _CHARACTERS_A_SECOND)
            fields = {"user": self.user_id, "id": note_id, "base": base, "is_new": not base}
            fields |= {"title": "Meeting", "body": (SENTENCE * length)[:length], "color": "yellow"}
            names = (AUTOSAVES, "Autosave") if base else (CREATING, "Create a note")
            answer = tab.post(*names, "/notes/autosave/", fields).json()
            base, tab.panel = answer["base"], answer["editUrl"]
            tab.opened.insert(0, f"/notes/{note_id}/")
            tab.refresh()
        tab.open_panel("Note", f"/notes/{note_id}/")

    def save_times(self):
        return autosave_times(self.inputs.typing_seconds)

    def complete_task(self):
        task = tasks.open(Viewer.load(self.user_id))[0]
        url = f"/tasks/{task.id}/complete/"
        self._save(FINISHING, "Complete a task", url, {"version": task.version})

    def answer_alerts(self):
        while self.tab.alerts:
            html = self.tab.alerts[0]["html"]
            done = re.search(r'hx-post="([^"]+/complete/)" name="version" value="(\d+)"', html)
            if done:
                self._save(FINISHING, "Complete a reminder", done[1], {"version": done[2]})
            else:
                url = unescape(re.search(r'hx-post="([^"]+)"', html)[1])
                self._save(FINISHING, "Close an alarm", url, {})

    def call_api(self):
        limited = override_settings(NEXUS_RATE_LIMIT=DEFAULT_RATE_LIMIT)
        with limited, self.tab.meter.request(ACCESS, "API read, with its rate counter"):
            self.api.ok("GET", "calendars")

    def _save(self, term, name, url, fields):
        answer = self.tab.post(
            term, name, url, fields | {"request_key": self.tab.new_request_key()}
        )
        shown = re.search(r'"panel": "([^"]+)"', answer.get("HX-Trigger", ""))
        self.tab.panel, panel = None, ""
        if shown:
            self.tab.panel = shown[1]
            panel = self.tab.get(PAGES, "Saved item", shown[1], "panel").text
        self.tab.refresh(new_panel=panel)

    def _in(self, hours):
        return (utc_now() + timedelta(hours=hours)).astimezone(self.zone)


def autosave_times(seconds):
    """The seconds after the first key at which the editor saves, as note-editor.js decides."""
    first = last = 0
    for key in takewhile(lambda key: key < seconds, _key_times()):
        if (save_at := min(first + _SAVE_WITHIN, last + _SAVE_AFTER)) <= key:
            yield save_at
            first = key
        last = key
    yield seconds


def _key_times():
    start = 0
    for pause in cycle(_PAUSES):
        keys = range(_RUN_SECONDS * _CHARACTERS_A_SECOND + 1)
        yield from (start + key / _CHARACTERS_A_SECOND for key in keys)
        start += _RUN_SECONDS + pause


def _spread(*counted):
    """Each step as often as its count says, evenly through the day."""
    placed = [((n + 0.5) / times, step) for step, times in counted for n in range(times)]
    return [step for _, step in sorted(placed, key=lambda each: each[0])]
