"""The columns of a backup, and each row as a task. No cell is bad enough to lose the task."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from math import isfinite

from nexus_site.core.viewer import Viewer
from nexus_site.lib.csv_tables import Columns
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.times import read_length
from nexus_site.lib.moments import DAY, Moment, is_day, local_date, normalised, resolve, wall_clock
from nexus_site.lib.spellings import (
    DateOrder,
    keyword,
    read_boolean,
    read_clock,
    read_date,
    time_within,
)
from nexus_site.lib.zones import zone_named
from tasks_app.importers.incoming import UNREADABLE, IncomingItem, can_repeat, remind_with
from tasks_app.models.task import Priority, Status

_PRIORITIES = {"1": Priority.LOW, "3": Priority.NORMAL, "5": Priority.HIGH}
# The file's own legend may call 2 "Archived", which is how TickTick files completed tasks away.
_STATUSES = {"1": Status.COMPLETED, "2": Status.COMPLETED, "-1": Status.ARCHIVED}
_NOTHING = ("", "0")
_BOX = re.compile(r"\n?([▫▪])\ufe0f? ?")

Cells = Mapping[str, str]

_NAMES = {
    "folder": "Folder Name",
    "project": "List Name",
    "title": "Title",
    "kind": "Kind",
    "tags": "Tags",
    "content": "Content",
    "is_checklist": "Is Check list",
    "start": "Start Date",
    "due": "Due Date",
    "reminder": "Reminder",
    "repeat": "Repeat",
    "priority": "Priority",
    "status": "Status",
    "created": "Created Time",
    "completed": "Completed Time",
    "order": "Order",
    "zone": "Timezone",
    "is_all_day": "Is All Day",
    "is_floating": "Is Floating",
    "section": "Column Name",
    "section_order": "Column Order",
    "id": "taskId",
    "parent": "parentId",
    # These columns are known, and of no use here.
    "view_mode": "View Mode",
    "project_kind": "projectKind",
}
COLUMNS = Columns({field: [name] for field, name in _NAMES.items()})
DATE_FIELDS = ("start", "due", "created", "completed")


class TickTickRowReader:
    def __init__(self, viewer: Viewer, order: DateOrder | None) -> None:
        self.viewer, self.order = viewer, order

    def task(self, cells: Cells, section: str) -> IncomingItem:
        task = IncomingItem(cells["title"], {"section": section}, _text(cells))
        task.label(tag.strip().removeprefix("#") for tag in cells["tags"].split(","))
        task.fields["priority"] = _PRIORITIES.get(keyword(cells["priority"]), Priority.NORMAL)
        status = _STATUSES.get(keyword(cells["status"]), Status.BACKLOG)
        for name, known in (("Priority", _PRIORITIES), ("Status", _STATUSES)):
            if keyword(text := cells[name.lower()]) not in (*known, *_NOTHING):
                task.set_aside(name, text, UNREADABLE)
        now, completed_at = self.viewer.now, None
        if status is Status.COMPLETED:
            completed_at = self._past(task, "Completed time", cells["completed"])
        task.mark(status, completed_at, now)
        if created_at := self._past(task, "Created time", cells["created"]):
            task.fields["created_at"] = created_at
        self._schedule(task, cells)
        self._repeat(task, cells["repeat"] if status.is_open else "")
        self._remind(task, cells["reminder"] if status.is_open else "")
        return task

    def _moment(self, task: IncomingItem, name: str, text: str) -> Moment | None:
        """A time is in UTC, also once a spreadsheet has dropped its offset."""
        if not text:
            return None
        with suppress(InvalidInput, ValueError):
            day, time = read_date(text, self.order), time_within(text)
            return normalised(resolve(read_clock(time).on(day), UTC)) if time else day
        task.set_aside(name, text, UNREADABLE)
        return None

    def _past(self, task: IncomingItem, name: str, text: str) -> datetime | None:
        moment = self._moment(task, name, text)
        return min(resolve(moment, self.viewer.zone), self.viewer.now) if moment else None

    def _schedule(self, task: IncomingItem, cells: Cells) -> None:
        """A task with one date has it as both. A range of whole days ends at the next midnight."""
        start = self._moment(task, "Start date", cells["start"])
        due = self._moment(task, "Due date", cells["due"])
        is_range = bool(start and due and start != due)
        zone = self._zone(task, cells["zone"]) if start or due else UTC
        start, due = (self._placed(each, cells, zone) for each in (start, due or start))
        if is_range and due and _is_true(cells["is_all_day"]) and start != due:
            due -= DAY
        task.schedule(None if start == due else start, due, self.viewer.zone)

    def _zone(self, task: IncomingItem, name: str) -> tzinfo:
        try:
            return zone_named(name) if name else self.viewer.zone
        except InvalidInput:
            task.set_aside("Time zone", name, "is not known")
            return self.viewer.zone

    def _placed(self, moment: Moment | None, cells: Cells, zone: tzinfo) -> Moment | None:
        if moment is None or is_day(moment):
            return moment
        if _is_true(cells["is_all_day"]):
            return local_date(moment, zone)
        if _is_true(cells["is_floating"]):
            return resolve(wall_clock(moment, zone), self.viewer.zone)
        return moment

    def _repeat(self, task: IncomingItem, text: str) -> None:
        rule = text.upper().removeprefix("RRULE:") or None
        # TickTick's own parts, such as skipping holidays, would give other days if dropped.
        if rule and ("TT_" in rule or not can_repeat(self.viewer, task.fields["due_utc"], rule)):
            task.set_aside("Repeat", text, "is not one that Nexus has")
            rule = None
        task.fields |= {"rrule": rule, "repeats_from_completion": False}

    def _remind(self, task: IncomingItem, text: str) -> None:
        """Each is a length of time from the start, which for a whole day is its midnight."""
        anchor, zone = task.fields["start_utc"] or task.fields["due_utc"], self.viewer.zone
        for trigger in re.findall(r"[^\s,;]+", text.upper().replace("TRIGGER:", "")):
            with suppress(ValueError, OverflowError):
                if anchor:
                    shift = timedelta(*read_length(trigger))
                    at = normalised(resolve(wall_clock(anchor, zone) + shift, zone))
                    remind_with(task, resolve(at, zone), anchor, trigger, self.viewer)
                    continue
            task.set_aside("Reminder", trigger, UNREADABLE)


def _text(cells: Cells) -> str:
    text = cells["content"]
    if _is_true(cells["is_checklist"]) or keyword(cells["kind"]) == "checklist":
        return _BOX.sub(lambda box: "\n- [x] " if box[1] == "▪" else "\n- [ ] ", text)
    return text


def _is_true(text: str) -> bool:
    with suppress(InvalidInput):
        return read_boolean(text)
    return False


def is_ticktick_csv(head: bytes) -> bool:
    header = COLUMNS.find_header(head)
    found = set(header.positions) if header else set()
    own = found & {"folder", "is_checklist", "is_all_day", "is_floating", "section_order"}
    return "project" in found and len(own) > 1


def position(text: str) -> float:
    with suppress(ValueError):
        if isfinite(number := float(text.replace(",", "."))):
            return number
    return 0
