"""In format 1, repeats skipped short months, and an early snooze hid a reminder's own time."""

from contextlib import suppress

from nexus_site.core.connection import using_table
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.moments import local_date, parse_moment
from nexus_site.lib.recurrence.month_ends import own_rule
from nexus_site.lib.zones import zone_named
from nexus_site.store import Item, Table

_OPEN = {
    ("TASK", "BACKLOG"),
    ("TASK", "IN_PROGRESS"),
    ("REMINDER", "PENDING"),
    ("REMINDER", "SNOOZED"),
}


def mend_repeats(table: Table) -> None:
    imported, found = set(), []
    for item in table.scan():
        type_name = item.get("entityType")
        if type_name == "IMPORTED":
            imported.add(item["itemId"])
        elif (type_name, item.get("status")) in _OPEN and (
            item.get("rrule") or item["status"] == "SNOOZED"
        ):
            found.append(item)
    for item in found:
        # What is left of a user who is being deleted, or is damaged, stays as it is.
        with using_table(table), suppress(NotFound, InvalidInput, ValueError):
            viewer = Viewer.load(item["PK"].partition("#")[2])
            if (mended := _mended(viewer, item, item["id"] in imported)) != item:
                table.put(mended)


def _mended(viewer: Viewer, item: Item, is_imported: bool) -> Item:
    names = ("seriesStart", "triggerUtc", "dueUtc", "startUtc")
    start = next(filter(None, map(item.get, names)), None)
    if item.get("rrule") and start and not (is_imported or item.get("ical")):
        zone = zone_named(item["tzid"]) if "tzid" in item else viewer.zone
        rule = own_rule(item["rrule"], local_date(parse_moment(start), zone))
        if rule != item["rrule"]:
            # A count now ends sooner, and is worked out again where this is missing.
            item = {name: each for name, each in item.items() if name != "countEndsAt"}
            item["rrule"] = rule
    repository = kind_named(item["entityType"]).repository
    return item | repository.index_keys(viewer, repository.decode(item))
