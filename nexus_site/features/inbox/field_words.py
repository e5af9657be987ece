"""The fields of a change, in the user's own words and formats."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic.alias_generators import to_snake
from pydantic_core import to_jsonable_python

from nexus_site.core.kinds import all_kinds, kind_named
from nexus_site.core.log import Action
from nexus_site.core.targets import title_of
from nexus_site.core.viewer import Viewer
from nexus_site.features.suggestions.changes import fields_of, items_at
from nexus_site.features.suggestions.suggestion import ItemChange
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.moments import DAY, Moment, is_day, parse_moment
from nexus_site.lib.recurrence import Rule, describe
from nexus_site.reads.members import everyone_of
from nexus_site.web import formats

_LABELS = {
    "startUtc": "Starts",
    "endUtc": "Ends",
    "dueUtc": "Due",
    "triggerUtc": "When",
    "effortMinutes": "Effort",
    "reminderMinutes": "Alarms",
    "offsetMinutes": "Offset",
    "nagMinutes": "Again every",
    "rrule": "Repeats",
    "exdates": "Left out",
    "rdates": "Also on",
    "recurrenceId": "In place of",
    "masterId": "Series",
    "dependsOn": "Waits for",
    "parentId": "Subtask of",
    "rotationIds": "Takes turns",
    "sharedSpaceId": "Shared in",
    "expiresOn": "Expires",
    "noticeDays": "Days of notice",
    "completedAt": "Completed",
    "tzid": "Time zone",
    "startTzid": "Time zone",
    "endTzid": "Zone at the end",
    "isTransparent": "Leaves time free",
    "color": "Colour",
    "body": "Text",
    "origin": "From",
}
# Saving works these out from fields that are shown.
_DERIVED = frozenset(
    {"seriesStart", "countEndsAt", "overridden", "overridesEndAt", "onwardOverrides", "moves"}
    | {"isAttached", "slot", "zoneDefinitions", "icalParams", "davName", "davHeader", "seriesId"}
    | {"organiserId", "askedSequence", "invitedAs"}
)
_FIRST = ("title", "startUtc", "endUtc", "dueUtc", "triggerUtc")
_RULE_STARTS = ("dueUtc", "startUtc", "triggerUtc")
_MOMENT = re.compile(r".*(Utc|At|On|Until|Week|[dD]ates?)|deadline|recurrenceId|skipped\w+")
_OF_OWN_TYPE = ("parentId", "dependsOn", "masterId", "splitFromId", "nextTaskId", "creates")
_PEOPLE = ("assigneeId", "rotationIds", "helpedId")
_CHOICES = ("status", "color", "icon", "source", "verdict")


class FieldLine(NamedTuple):
    label: str
    before: str
    after: str


def label_for(name: str) -> str:
    words = to_snake(name).removeprefix("is_").removesuffix("_id").removesuffix("_utc")
    return _LABELS.get(name) or words.replace("_", " ").capitalize()


def moment_in(value: object) -> Moment | None:
    with suppress(ValueError):
        return parse_moment(value) if isinstance(value, str) and value else None
    return None


def _guests_in(lines: list[str] | None) -> list[str]:
    """With the address that would be mailed, whatever name it has been given."""
    attendees = Component.parse("VEVENT", lines or ()).every("ATTENDEE")
    addresses = ((each.parameter("CN"), each.value.partition(":")[2]) for each in attendees)
    return [name if address.endswith(".invalid") else address for name, address in addresses]


class FieldWords:
    """It reads the names of all that the changes point at once, with one read for each type."""

    def __init__(self, viewer: Viewer, changes: Iterable[ItemChange]) -> None:
        self._viewer = viewer
        self._types = {kind.type for kind in all_kinds()}
        named = {
            subject
            for change in changes
            for name, value in (*change.fields.items(), *change.before.items())
            for subject in self._subjects_in(change, name, value)
            if not subject[1].startswith("new-")
        }
        found = items_at(viewer, list(named))
        self._items = {id_: entity for (_, id_), entity in found.items()}
        self._titles = {id_: title_of(viewer, entity) for id_, entity in self._items.items()}

    def title_of(self, item_id: str, siblings: Iterable[ItemChange]) -> str:
        """An item that the same suggestion makes goes by the title that it will have."""
        own = (each.title for each in siblings if each.id == item_id and each.title)
        return self._titles.get(item_id) or next(own, "an item that is gone")

    def lines(self, change: ItemChange, siblings: Iterable[ItemChange]) -> Iterator[FieldLine]:
        names = (change.fields or change.before).keys() - _DERIVED
        in_order = dict.fromkeys([*_FIRST, *change.fields, *change.before])
        for name in filter(names.__contains__, in_order):
            old, new = change.before.get(name), change.fields.get(name)
            if name == "icalLines" and (_guests_in(old) or _guests_in(new)):
                name, old, new = "guests", _guests_in(old), _guests_in(new)
                if old == new:
                    continue
            if change.action is not Action.UPDATED:
                old, new = None, old if change.action is Action.DELETED else new
                if self._goes_without_saying(change, name, new):
                    continue
            label = label_for(name)
            if isinstance(old, list) and isinstance(new, list) and old:
                gone, added = (
                    [it for it in old if it not in new],
                    [it for it in new if it not in old],
                )
                if gone or added:
                    label += "" if gone and added else " removed" if gone else " added"
                    old, new = (gone, added) if gone and added else (None, gone or added)
            before, after = (self._words(change, name, it, siblings) for it in (old, new))
            yield FieldLine(label, before, after or "None")

    def _goes_without_saying(self, change: ItemChange, name: str, value: Any) -> bool:
        """In a whole item: what the card says elsewhere, and what any new one has."""
        if name in ("title", "name", "sharedSpaceId") or value is False or value in (None, ""):
            return True
        if name == "source" and isinstance(value, dict):
            return True
        if name.lower().endswith("tzid"):
            return bool(value == self._viewer.preferences.default_tzid)
        field = kind_named(change.type).model.model_fields.get(to_snake(name))
        is_plain = field is not None and not (field.is_required() or field.default_factory)
        return bool(field and is_plain and value == to_jsonable_python(field.default))

    def _type_named_by(self, change: ItemChange, name: str) -> str | None:
        if name in _OF_OWN_TYPE:
            return change.type
        named = name.removeprefix("shared").removesuffix("Id").upper()
        return named if name.endswith("Id") and named in self._types else None

    def _subjects_in(self, change: ItemChange, name: str, value: Any) -> Iterator[tuple[str, str]]:
        if name == "rrule":
            # A rule's words depend on its start, which a change to the rule alone does not hold.
            yield change.type, change.id
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict) and each.get("type") in self._types and "id" in each:
                yield each["type"], each["id"]
            elif isinstance(each, str) and (type_name := self._type_named_by(change, name)):
                yield type_name, each

    def _words(
        self, change: ItemChange, name: str, value: Any, siblings: Iterable[ItemChange]
    ) -> str:
        if isinstance(value, list):
            joint = "\n" if any(isinstance(each, dict) for each in value) else ", "
            return joint.join(self._words(change, name, each, siblings) for each in value)
        if isinstance(value, dict):
            return self._record(change, value, siblings)
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if isinstance(value, int):
            return _number(name, value)
        if not isinstance(value, str) or not value:
            return "" if value is None else str(value)
        if self._type_named_by(change, name):
            return self.title_of(value, siblings)
        return self._text(change, name, value)

    def _text(self, change: ItemChange, name: str, value: str) -> str:
        viewer = self._viewer
        if name in _PEOPLE:
            member = everyone_of(viewer, change.shared_space_id).get(value)
            return member.username if member else "a former member"
        if name == "rrule":
            item = self._items.get(change.id)
            stored = fields_of(viewer, item) if item else change.before
            starts = (moment_in((stored | change.fields).get(each)) for each in _RULE_STARTS)
            start = next(filter(None, starts), None)
            return describe(Rule.parse(value), start) if start else value
        if _MOMENT.fullmatch(name) and (moment := moment_in(value)):
            if is_day(moment):
                # An end is stored as the day after the last one.
                return formats.full_day(moment - DAY * (name == "endUtc"), viewer)
            return f"{formats.full_day(moment, viewer)}, {formats.clock(moment, viewer)}"
        return value.replace("_", " ").capitalize() if name in _CHOICES else value

    def _record(
        self, change: ItemChange, record: Mapping[str, Any], siblings: Iterable[ItemChange]
    ) -> str:
        rest = {name: it for name, it in record.items() if it not in (None, "", [], False)}
        parts = []
        if "type" in rest and "id" in rest:
            del rest["type"]
            parts.append(self.title_of(rest.pop("id"), siblings))
        elif "label" in rest:
            shown = "••••" if rest.pop("isMasked", False) else rest.get("value")
            rest.pop("value", None)
            parts.append(": ".join(filter(None, [rest.pop("label"), shown])))
            if "expiresOn" not in rest:
                rest.pop("noticeDays", None)
        parts += (
            f"{label_for(name)} {self._words(change, name, value, siblings)}"
            for name, value in rest.items()
        )
        return " · ".join(parts)


def _number(name: str, number: int) -> str:
    if name in ("reminderMinutes", "offsetMinutes"):
        is_before = (number > 0) == (name == "reminderMinutes")
        length = formats.lead_time(abs(number))
        return f"{length} {'before' if is_before else 'after'}" if number else "At the start"
    if name.endswith("Minutes"):
        return formats.duration(number)
    return f"P{number}" if name == "priority" else f"{number:,}"
