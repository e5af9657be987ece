"""Format 1 took a phone's snooze, or an alarm at a fixed time, for one of every occurrence."""

from collections.abc import Iterator
from contextlib import suppress

from nexus_site.core.connection import using_table
from nexus_site.core.kinds import kind_named
from nexus_site.core.timers import Timer
from nexus_site.core.viewer import Viewer
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.ical.alarms import rings_once, trigger_minutes
from nexus_site.lib.moments import parse_moment
from nexus_site.ops.maintenance.bulk import write_all
from nexus_site.store import Item, Put, Query, Table

_MINUTES, _ONWARD = "reminderMinutes", "onwardOverrides"


def mend_alarms(table: Table) -> None:
    for item in table.scan():
        if item.get("entityType") in ("EVENT", "MASTER", "INSTANCE") and not item.get("isAttached"):
            # What is left of a user who is being deleted, or is damaged, stays as it is.
            with using_table(table), suppress(NotFound, InvalidInput, ValueError):
                write_all(table, [*_mending(table, item)])


def _mending(table: Table, event: Item) -> Iterator[Put]:
    query = Query.prefix(event["PK"], f"INSTANCE#{event['id']}#")
    overrides = list(table.query_all(query)) if event.get("overridden") else []
    if changed := without_one_time_alarms(event, overrides):
        viewer, kind = Viewer.load(event["PK"].partition("#")[2]), kind_named("EVENT")
        for item in changed:
            entity = kind.repository.decode(item)
            # The timer that it has may be for an alarm that is gone, and would set no other.
            if kind.due and (due := kind.due.next_due(viewer, entity, viewer.now)):
                yield Put(Timer.about(viewer.partition.id, entity, due).item())
            yield Put(item)


def without_one_time_alarms(event: Item, overrides: list[Item]) -> list[Item]:
    """Those of the items that this changes."""
    # An override that was made in Nexus began with its master's minutes.
    of_master = _misread(event)
    misread = {each["id"]: _misread(each, of_master) for each in (event, *overrides)}

    def mended(item: Item) -> Item:
        onward = list(map(mended, item.get(_ONWARD, ())))
        item = _without(item, misread.get(item["id"], frozenset()))
        return item | {_ONWARD: onward} if onward else item

    return [new for item in (event, *overrides) if (new := mended(item)) != item]


def _misread(item: Item, inherited: frozenset[int] = frozenset()) -> frozenset[int]:
    """The minutes that no alarm of every occurrence gives."""
    alarms = Component.parse("VEVENT", item.get("icalLines", ())).children
    is_recurring = any(map(item.get, ("rrule", "rdates", "isThisAndFuture")))
    once, always = set(inherited), set[int]()
    for alarm in alarms:
        start, end = parse_moment(item["startUtc"]), parse_moment(item["endUtc"])
        if (minutes := trigger_minutes(alarm, start, end)) is not None:
            (once if rings_once(alarm, is_recurring) else always).add(minutes)
    return frozenset(once - always)


def _without(item: Item, minutes: frozenset[int]) -> Item:
    if minutes.isdisjoint(item.get(_MINUTES, ())):
        return item
    others = {name: value for name, value in item.items() if name != _MINUTES}
    left = set(item[_MINUTES]) - minutes
    return others | {_MINUTES: left} if left else others
