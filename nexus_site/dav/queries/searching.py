"""CALDAV:calendar-query (RFC 4791, 7.8). Members are parsed only when the indexes cannot tell."""

from collections.abc import Iterable, Iterator
from datetime import tzinfo
from xml.etree.ElementTree import Element

from nexus_site.core.viewer import Viewer
from nexus_site.dav.collections import COMPONENTS, Collection, ResourceFormat
from nexus_site.dav.queries.allowance import Allowance
from nexus_site.dav.queries.calendar_object import CalendarObject
from nexus_site.dav.queries.filters import ComponentFilter, read_filter
from nexus_site.dav.queries.instances import RecurrenceSet
from nexus_site.dav.queries.time_range import TimeRange, floating_zone
from nexus_site.dav.resources import Resource
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.moments import DAY

# Two zones can be 26 hours apart.
_ZONES_APART = 2 * DAY


def matching(
    viewer: Viewer, collection: Collection, query: Element, only: Resource | None = None
) -> list[Resource]:
    search = _CalendarQuery(
        viewer, collection, read_filter(query), floating_zone(viewer, collection, query)
    )
    if only:
        return [only] if search.matches(only) else []
    return [member for format_ in collection.formats for member in search.among(format_)]


def candidates(
    viewer: Viewer, collection: Collection, format_: ResourceFormat, span: TimeRange, zone: tzinfo
) -> Iterable[Resource]:
    """A format places floating times in the user's zone, which need not be the report's."""
    if zone != viewer.zone:
        span = span.widened(_ZONES_APART, _ZONES_APART)
    return format_.candidates(viewer, collection, *span.bounds)


class _CalendarQuery:
    def __init__(
        self, viewer: Viewer, collection: Collection, root: ComponentFilter, zone: tzinfo
    ) -> None:
        self._viewer, self._collection, self._root, self._zone = viewer, collection, root, zone
        self._allowance = Allowance()

    def among(self, format_: ResourceFormat) -> Iterable[Resource]:
        viewer, collection, root = self._viewer, self._collection, self._root
        required = list(self._required_components())
        if any(each.name != format_.component for each in required):
            return ()
        main = required[0] if required else root
        is_plain = main.tests_only_time and (main is root or self._is_all_that_is_asked(main))
        if not main.span or main.needs_only_one:
            members = format_.every(viewer, collection)
            return members if is_plain else filter(self.matches, members)
        if is_plain:
            exact = format_.overlapping(viewer, collection, *main.span.bounds, self._zone)
            if exact is not None:
                return exact
        return filter(self.matches, candidates(viewer, collection, format_, main.span, self._zone))

    def matches(self, member: Resource) -> bool:
        source = CalendarObject(member.data.decode(), self._zone)
        with self._allowance.for_one_resource():
            return self._root.matches(RecurrenceSet(source), Component("", children=[source.root]))

    def _required_components(self) -> Iterator[ComponentFilter]:
        if not self._root.needs_only_one:
            for child in self._root.children:
                if child.name in (*COMPONENTS, "VFREEBUSY") and not child.must_be_absent:
                    yield child

    def _is_all_that_is_asked(self, child: ComponentFilter) -> bool:
        root = self._root
        return root.children == (child,) and not (
            root.must_be_absent or root.span or root.properties
        )
