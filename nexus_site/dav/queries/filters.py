"""CALDAV:filter (RFC 4791, 9.7): each element reads itself, and tests what it names."""

import string
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self
from xml.etree.ElementTree import Element

from nexus_site.dav.collections import COMPONENTS
from nexus_site.dav.errors import CALDAV, BadRequest, Forbidden
from nexus_site.dav.queries.instances import RecurrenceSet, end_name
from nexus_site.dav.queries.overlap import alarm_rings_in, instances_in
from nexus_site.dav.queries.time_range import TimeRange
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property

MAX_FILTER_ELEMENTS = 100

_ASCII_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
COLLATIONS: dict[str, Callable[[str], str]] = {
    "i;ascii-casemap": lambda text: text.translate(_ASCII_UPPER),
    "i;octet": str,
    "i;unicode-casemap": lambda text: unicodedata.normalize("NFKD", text.casefold()),
}
_PARENTS = {
    **dict.fromkeys([*COMPONENTS, "VFREEBUSY", "VTIMEZONE"], ("VCALENDAR",)),
    "VALARM": ("VEVENT", "VTODO"),
    "VCALENDAR": ("",),
}
_TIMED_COMPONENTS = {*COMPONENTS, "VALARM", "VFREEBUSY", "VCALENDAR"}
_TIMED_PROPERTIES = {
    *("COMPLETED", "CREATED", "DTEND", "DTSTAMP", "DTSTART", "DUE", "LAST-MODIFIED"),
    *("RECURRENCE-ID", "ACKNOWLEDGED", "TRIGGER"),
}


@dataclass(frozen=True)
class TextMatch:
    wanted: str
    fold: Callable[[str], str]
    is_negated: bool

    @classmethod
    def inside(cls, parent: Element) -> Self | None:
        if (element := parent.find(f"{CALDAV}text-match")) is None:
            return None
        collation = element.get("collation", "default")
        if not (fold := COLLATIONS.get("i;ascii-casemap" if collation == "default" else collation)):
            message = f"Text can be compared by {', '.join(COLLATIONS)}."
            raise Forbidden(message, f"{CALDAV}supported-collation")
        return cls(fold(element.text or ""), fold, element.get("negate-condition") == "yes")

    def matches(self, text: str) -> bool:
        return (self.wanted in self.fold(text)) != self.is_negated


@dataclass(frozen=True)
class ParameterFilter:
    name: str
    must_be_absent: bool
    text: TextMatch | None

    @classmethod
    def of(cls, element: Element) -> Self:
        return cls(_name(element), _must_be_absent(element), TextMatch.inside(element))

    def matches(self, line: Property) -> bool:
        if self.name not in line.raw_parameters():
            return self.must_be_absent
        if self.must_be_absent:
            return False
        return not self.text or self.text.matches(line.parameter(self.name))


@dataclass(frozen=True)
class PropertyFilter:
    name: str
    must_be_absent: bool
    span: TimeRange | None
    text: TextMatch | None
    parameters: tuple[ParameterFilter, ...]

    @classmethod
    def of(cls, element: Element) -> Self:
        name = _name(element)
        span = _span(element, is_allowed=name in _TIMED_PROPERTIES or name.startswith("X-"))
        parameters = tuple(map(ParameterFilter.of, element.findall(f"{CALDAV}param-filter")))
        return cls(name, _must_be_absent(element), span, TextMatch.inside(element), parameters)

    def matches(self, series: RecurrenceSet, component: Component) -> bool:
        lines = component.every(self.name)
        if self.must_be_absent:
            return not lines
        if self.span and not lines and self.name == end_name(component):
            lines = component.every("DURATION")
        return any(
            (not self.text or self.text.matches(line.text))
            and all(parameter.matches(line) for parameter in self.parameters)
            and (not self.span or self._is_within(self.span, series, component, line))
            for line in lines
        )

    def _is_within(
        self, span: TimeRange, series: RecurrenceSet, component: Component, line: Property
    ) -> bool:
        if component.name in COMPONENTS and self.name in ("DTSTART", end_name(component)):
            instances = series.near(component, span)
            moments = (each.start if self.name == "DTSTART" else each.end for each in instances)
        else:
            moments = (series.source.read(each) for each in [line])
        return any(moment and series.source.instant(moment) in span for moment in moments)


@dataclass(frozen=True)
class ComponentFilter:
    name: str
    must_be_absent: bool
    span: TimeRange | None
    properties: tuple[PropertyFilter, ...]
    children: tuple["ComponentFilter", ...]
    # Apple's test="anyof": one of its conditions is enough.
    needs_only_one: bool

    @classmethod
    def of(cls, element: Element, parent: str = "") -> Self:
        name = _name(element)
        if parent not in _PARENTS.get(name, [parent] if parent else []):
            raise _invalid(f"A filter cannot look for {name[:40]} there.")
        span = _span(element, is_allowed=name in _TIMED_COMPONENTS)
        properties = tuple(map(PropertyFilter.of, element.findall(f"{CALDAV}prop-filter")))
        children = tuple(cls.of(child, name) for child in element.findall(f"{CALDAV}comp-filter"))
        has_choice = bool(span) + len(properties) + len(children) > 1
        needs_only_one = has_choice and element.get("test") == "anyof"
        return cls(name, _must_be_absent(element), span, properties, children, needs_only_one)

    @property
    def tests_only_time(self) -> bool:
        return not (self.must_be_absent or self.properties or self.children)

    def matches(self, series: RecurrenceSet, parent: Component) -> bool:
        named = [child for child in parent.children if child.name == self.name]
        if self.must_be_absent:
            return not named
        holds = any if self.needs_only_one else all
        return any(holds(self._tests(series, parent, child)) for child in named)

    def _tests(
        self, series: RecurrenceSet, parent: Component, component: Component
    ) -> Iterator[bool]:
        yield from (each.matches(series, component) for each in self.properties)
        yield from (each.matches(series, component) for each in self.children)
        if not self.span:
            return
        if self.name == "VALARM":
            yield alarm_rings_in(series, parent, component, self.span)
        else:
            # The RFC has no range on a whole VCALENDAR, but clients send one to mean any entry.
            entries = series.source.entries if self.name == "VCALENDAR" else [component]
            yield any(any(instances_in(series, entry, self.span)) for entry in entries)


def read_filter(query: Element) -> ComponentFilter:
    """A query with no filter asks for everything."""
    roots = query.findall(f"{CALDAV}filter/{CALDAV}comp-filter")
    if len(roots) > 1:
        raise _invalid("A filter has one comp-filter, for VCALENDAR.")
    root = roots[0] if roots else Element("", name="VCALENDAR")
    if sum(1 for _ in root.iter()) > MAX_FILTER_ELEMENTS:
        message = f"A filter can have {MAX_FILTER_ELEMENTS} elements at most."
        raise Forbidden(message, f"{CALDAV}supported-filter")
    return ComponentFilter.of(root)


def _name(element: Element) -> str:
    if not (name := element.get("name", "").strip().upper()):
        raise _invalid("Each part of a filter needs a name.")
    return name


def _must_be_absent(element: Element) -> bool:
    return element.find(f"{CALDAV}is-not-defined") is not None


def _span(parent: Element, *, is_allowed: bool) -> TimeRange | None:
    if (element := parent.find(f"{CALDAV}time-range")) is None:
        return None
    if not is_allowed:
        raise _invalid(f"{_name(parent)[:40]} has no time to compare with a range.")
    try:
        return TimeRange.of(element)
    except BadRequest as refusal:
        raise _invalid(refusal.message) from None


def _invalid(message: str) -> Forbidden:
    return Forbidden(message, f"{CALDAV}valid-filter")
