"""The steps of the migration to format 2 that mend what format 1 misread."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import tzinfo
from typing import NamedTuple

from nexus_site.core.connection import using_table
from nexus_site.core.kinds import kind_named
from nexus_site.core.timers import Timer
from nexus_site.core.viewer import Viewer
from nexus_site.features.ical_originals.large_lines import MAX_TEXT_BYTES
from nexus_site.features.ical_originals.original import Original
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.ical.alarms import rings_once, trigger_minutes
from nexus_site.lib.ical.descriptions import EVENT_DESCRIPTION, is_html
from nexus_site.lib.moments import local_date, parse_moment
from nexus_site.lib.recurrence.month_ends import own_rule
from nexus_site.lib.zones import zone_named
from nexus_site.ops.maintenance.bulk import rewrite_all, write_all
from nexus_site.store import Item, Key, Put, Query, Table, item_size

_MAX_DEPTH = 20

_MINUTES, _ONWARD = "reminderMinutes", "onwardOverrides"

_OPEN = {
    ("TASK", "BACKLOG"),
    ("TASK", "IN_PROGRESS"),
    ("REMINDER", "PENDING"),
    ("REMINDER", "SNOOZED"),
}


class _Task(NamedTuple):
    key: Key
    id: str
    # Empty for the list that tasks are in unless they say otherwise.
    list_id: str
    uid: str
    parent_id: str | None
    awaited_uid: str


def convert_html_descriptions(table: Table) -> None:
    rewrite_all(table, with_markdown_description)


def with_markdown_description(item: Item) -> Item:
    """The HTML joins the kept lines, so a phone is served what it was before."""
    text, lines = item.get("description"), item.get("icalLines")
    # Links in the text have an index of their own, which a new text could contradict.
    if not (text and lines and "<" in text) or "[[" in text:
        return item
    kept = Component.parse("VEVENT", lines)
    line = kept.first("DESCRIPTION") or Property.of_text("DESCRIPTION", text)
    # An event with no stamp was made in Nexus, where tags are meant as they are typed.
    if not (kept.first("DTSTAMP") and is_html(line) and line.text == text):
        return item
    lines = lines if kept.first("DESCRIPTION") else [str(line), *lines]
    converted = item | {"description": EVENT_DESCRIPTION.read([line]), "icalLines": lines}
    return converted if item_size(converted) <= MAX_TEXT_BYTES else item


def link_subtasks(table: Table) -> None:
    links = parents_among(item for item in table.scan() if item.get("entityType") == "TASK")
    write_all(table, (Put(under(task, id_)) for key, id_ in links if (task := table.get(key))))


def parents_among(tasks: Iterable[Item]) -> list[tuple[Key, str]]:
    """The key of each task that is to become a subtask, with the id of its parent."""
    by_user = defaultdict(list)
    for item in tasks:
        # One that is damaged stays as it is.
        with suppress(ValueError, IndexError):
            by_user[item["PK"]].append(_read(item))
    return [link for own in by_user.values() for link in _links(sorted(own))]


def _read(item: Item) -> _Task:
    ical, parent_id = Original.model_validate(item.get("ical", {})), item.get("parentId")
    awaited = "" if parent_id or ical.is_parent_linked else ical.parent_uid
    uid = ical.uid or item["id"]
    return _Task(Key.of(item), item["id"], ical.collection_id, uid, parent_id, awaited)


def _links(tasks: list[_Task]) -> Iterator[tuple[Key, str]]:
    """Each subtask with the id of its parent, unless that makes a loop or too deep a chain."""
    ids = {(task.list_id, task.uid): task.id for task in tasks}
    parents = {task.id: task.parent_id for task in tasks}
    for task in tasks:
        parent_id = ids.get((task.list_id, task.awaited_uid)) or ids.get(("", task.awaited_uid))
        above = [parent_id]
        while (last := above[-1]) and len(above) <= _MAX_DEPTH:
            above.append(parents.get(last))
        if parent_id and above[-1] is None and task.id not in above:
            parents[task.id] = parent_id
            yield task.key, parent_id


def under(item: Item, parent_id: str) -> Item:
    return item | {"parentId": parent_id, "ical": item["ical"] | {"isParentLinked": True}}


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
