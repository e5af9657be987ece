"""CALDAV:calendar-data as a report asks for it (RFC 4791, 9.6)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self
from xml.etree.ElementTree import Element

from nexus_site.core.viewer import Viewer
from nexus_site.dav.collections import Collection
from nexus_site.dav.errors import CALDAV, DAV, BadRequest, Forbidden
from nexus_site.dav.queries.allowance import Allowance
from nexus_site.dav.queries.calendar_object import CalendarObject
from nexus_site.dav.queries.expanding import expanded, limited
from nexus_site.dav.queries.time_range import TimeRange, floating_zone
from nexus_site.dav.resources import Resource
from nexus_site.lib.content_lines.components import MAX_DEPTH, Component


@dataclass(frozen=True)
class ComponentSelection:
    """A CALDAV:comp. None stands for all."""

    # By name, whether the value is wanted too.
    properties: dict[str, bool] | None
    children: dict[str, "ComponentSelection"] | None

    @classmethod
    def of(cls, element: Element, depth: int = 0) -> Self:
        if depth > MAX_DEPTH:
            raise BadRequest("Components are not nested this deep.")
        if len(element) == 0:  # As VTIMEZONE is asked for in the RFC's example 7.8.1.
            return cls(None, None)
        properties = {
            _name(each): each.get("novalue") != "yes" for each in element.findall(f"{CALDAV}prop")
        }
        children = {
            _name(each): ComponentSelection.of(each, depth + 1)
            for each in element.findall(f"{CALDAV}comp")
        }
        return cls(
            properties if element.find(f"{CALDAV}allprop") is None else None,
            children if element.find(f"{CALDAV}allcomp") is None else None,
        )

    def taken_from(self, component: Component) -> Component:
        lines, children = component.properties, component.children
        if self.properties is not None:
            lines = [
                line if self.properties[line.name] else line._replace(value="")
                for line in lines
                if line.name in self.properties
            ]
        if (wanted := self.children) is not None:
            children = [
                wanted[each.name].taken_from(each) for each in children if each.name in wanted
            ]
        return Component(component.name, lines, children)


def data_writer(
    viewer: Viewer, collection: Collection, report: Element
) -> Callable[[Resource], str] | None:
    """None if the members are wanted whole."""
    request = report.find(f"{DAV}prop/{CALDAV}calendar-data")
    if request is None:
        return None
    _check_format(request)
    comp = request.find(f"{CALDAV}comp")
    selection = None if comp is None else ComponentSelection.of(comp)
    expand, limit = _span(request, "expand"), _span(request, "limit-recurrence-set")
    if not (selection or expand or limit):
        return None
    zone, allowance = floating_zone(viewer, collection, report), Allowance()

    def write(member: Resource) -> str:
        source = CalendarObject(member.data.decode(), zone)
        calendar = source.root
        with allowance.for_one_resource():
            if expand:
                calendar = expanded(source, expand, allowance)
            elif limit:
                calendar = limited(source, limit)
        return (selection.taken_from(calendar) if selection else calendar).to_bytes().decode()

    return write


def _check_format(request: Element) -> None:
    media_type = request.get("content-type", "text/calendar").partition(";")[0].strip().lower()
    if (media_type, request.get("version", "2.0")) != ("text/calendar", "2.0"):
        message = "Calendar data is given as text/calendar, version 2.0."
        raise Forbidden(message, f"{CALDAV}supported-calendar-data")


def _span(request: Element, name: str) -> TimeRange | None:
    element = request.find(f"{CALDAV}{name}")
    return None if element is None else TimeRange.of(element)


def _name(element: Element) -> str:
    return element.get("name", "").upper()
