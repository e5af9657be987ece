"""Applies the properties that PROPPATCH and MKCALENDAR set or remove to a `Description`."""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from nexus_site.dav import markup
from nexus_site.dav.collections import Description
from nexus_site.dav.errors import CALDAV, DAV, BadRequest, DavError, Forbidden, InvalidData
from nexus_site.dav.markup import CALENDARSERVER
from nexus_site.dav.properties import COLOR, DISPLAY_NAME
from nexus_site.lib.errors import InvalidInput, Refusal
from nexus_site.lib.ical.reading import read_file

MAX_DEAD_BYTES = 32 * 1024
MAX_INSTRUCTIONS = 200

_HEX_COLOR = re.compile(r"#[0-9A-Fa-f]{6}(?:[0-9A-Fa-f]{2})?")
_TIME_ZONE = f"{CALDAV}calendar-timezone"
_PROTECTED_PREFIXES = (
    DAV,
    f"{CALENDARSERVER}getctag",
    f"{CALDAV}calendar-home-set",
    *(f"{CALDAV}{start}" for start in ("supported-", "max-", "min-", "calendar-data")),
    *(f"{CALDAV}schedule-{start}" for start in ("tag", "default-", "inbox-", "outbox-")),
)


class Instruction(NamedTuple):
    property: Element
    is_removal: bool = False


class PropertiesRefused(Exception):
    """Nothing was changed, because of these properties."""

    def __init__(self, reasons: Mapping[str, Refusal]) -> None:
        self.reasons = reasons


def instructions_in(root: Element | None) -> list[Instruction]:
    instructions = [
        Instruction(each, group.tag == f"{DAV}remove")
        for group in (() if root is None else root)
        if group.tag in (f"{DAV}set", f"{DAV}remove")
        for each in group.iterfind(f"{DAV}prop/*")
    ]
    if len(instructions) > MAX_INSTRUCTIONS:
        raise BadRequest(f"Change at most {MAX_INSTRUCTIONS} properties at once.")
    return instructions


def described(
    description: Description, instructions: Iterable[Instruction], default_name: str
) -> Description:
    """In order, and all or none."""
    reasons: dict[str, Refusal] = {}
    for instruction in instructions:
        try:
            description = _applied(description, instruction, default_name)
        except DavError as refusal:
            reasons[instruction.property.tag] = refusal
    if reasons:
        raise PropertiesRefused(reasons)
    return description


def propstats(instructions: Iterable[Instruction], reasons: Mapping[str, Refusal]) -> str:
    def outcome(name: str) -> str:
        reason = reasons.get(name)
        if reason is None:
            return markup.propstat(424 if reasons else 200, [markup.element(name)])
        code, condition = (409, "")
        if isinstance(reason, DavError):
            code, condition = reason.status, reason.condition
        words = markup.element(f"{DAV}responsedescription", markup.text(reason.message))
        return markup.propstat(code, [markup.element(name)], markup.error(condition) + words)

    return "".join(map(outcome, dict.fromkeys(each.property.tag for each in instructions)))


def protected() -> Forbidden:
    return Forbidden("This property cannot be set.", f"{DAV}cannot-modify-protected-property")


def _applied(description: Description, instruction: Instruction, default_name: str) -> Description:
    element, is_removal = instruction
    name, value = element.tag, "" if is_removal else (element.text or "").strip()
    if name == DISPLAY_NAME:
        return replace(description, display_name=value or default_name)
    if name.startswith(_PROTECTED_PREFIXES):
        raise protected()
    dead = {other: xml for other, xml in description.properties.items() if other != name}
    # A colour that is not in hex means nothing to Nexus, and is kept like any unknown property.
    if name == COLOR and (not value or _HEX_COLOR.fullmatch(value)):
        return replace(description, color=value, properties=dead)
    if name == _TIME_ZONE and value and not _defines_one_zone(value):
        raise InvalidData("This must be a VCALENDAR with one VTIMEZONE.")
    if not is_removal and (value or name != _TIME_ZONE):
        dead[name] = _serialised(element)
    if sum(len(f"{other}{xml}".encode()) for other, xml in dead.items()) > MAX_DEAD_BYTES:
        raise DavError(507, f"A calendar's properties can take {MAX_DEAD_BYTES // 1024} KB.")
    return replace(description, properties=dead)


def _serialised(element: Element) -> str:
    alone = copy(element)
    alone.tail = None
    return tostring(alone, encoding="unicode").replace("\r", "&#13;")


def _defines_one_zone(text: str) -> bool:
    try:
        file = read_file(text.encode())
    except InvalidInput:
        return False
    return not file.entries and len(file.calendars[0].zones.definitions) == 1
