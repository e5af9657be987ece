"""The columns of a backup, and the order of its rows."""

from contextlib import suppress
from math import isfinite

from nexus_site.lib.csv_tables import Columns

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
    # Known, and of no use here.
    "view_mode": "View Mode",
    "project_kind": "projectKind",
}
COLUMNS = Columns({field: [name] for field, name in _NAMES.items()})
DATE_FIELDS = ("start", "due", "created", "completed")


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
