"""In format 1, repeats skipped short months, and an early snooze hid a reminder's own time."""

from contextlib import suppress
from datetime import tzinfo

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
        elif is_open(item) and (item.get("rrule") or item["status"] == "SNOOZED"):
            found.append(item)
    for item in found:
        # What is left of a user who is being deleted, or is damaged, stays as it is.
        with using_table(table), suppress(NotFound, InvalidInput, ValueError):
            viewer = Viewer.load(item["PK"].partition("#")[2])
            mended = item if item["id"] in imported else with_month_ends(item, viewer.zone)
            repository = kind_named(item["entityType"]).repository
            mended = mended | repository.index_keys(viewer, repository.decode(mended))
            if mended != item:
                table.put(mended)


def is_open(item: Item) -> bool:
    return (item.get("entityType"), item.get("status")) in _OPEN


def with_month_ends(item: Item, users_zone: tzinfo) -> Item:
    names = ("seriesStart", "triggerUtc", "dueUtc", "startUtc")
    start = next(filter(None, map(item.get, names)), None)
    if not (item.get("rrule") and start) or item.get("ical"):
        return item
    zone = zone_named(item["tzid"]) if "tzid" in item else users_zone
    rule = own_rule(item["rrule"], local_date(parse_moment(start), zone))
    if rule == item["rrule"]:
        return item
    # A count now ends sooner, and is worked out again where this is missing.
    return {name: each for name, each in item.items() if name != "countEndsAt"} | {"rrule": rule}
