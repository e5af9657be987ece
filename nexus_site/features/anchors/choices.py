"""What the anchor dialogs offer: events that have a start, and items that can be anchored."""

from contextlib import suppress
from datetime import timedelta

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import all_kinds, kind_named, kind_of
from nexus_site.core.reference import Reference, Target
from nexus_site.core.targets import references_of, references_to
from nexus_site.core.viewer import Viewer
from nexus_site.features.anchors.following import occurrences_of
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Window, resolve
from nexus_site.reads.agenda import agenda_of
from nexus_site.reads.anchors import anchorable_kinds
from nexus_site.reads.search import index
from nexus_site.reads.search.query import SearchQuery
from nexus_site.reads.timeline import rows_near

_MOST_OFFERED = 12
_DAYS_AHEAD = 14
_OF_EACH_SERIES = 5


def coming_events(viewer: Viewer) -> list[Reference]:
    """A series is offered once, so that a routine does not crowd out the rest."""
    window = Window(viewer.today, _DAYS_AHEAD, viewer.zone)
    rows = (row for row in rows_near(viewer, window) if kind_named(row.TYPE).series)
    firsts: dict[str, Target] = {}
    for entry in agenda_of(viewer, rows, window).entries:
        is_coming = resolve(entry.start, viewer.zone) >= viewer.now and not entry.is_cancelled
        if is_coming and entry.id not in firsts and len(firsts) < _MOST_OFFERED:
            address = {"id": entry.id, "recurrence_id": entry.recurrence_id}
            firsts[entry.id] = Target.checked(type=entry.source.TYPE, **address)
    found = references_to(viewer, firsts.values())
    return [found[target] for target in firsts.values() if target in found]


def events_titled(viewer: Viewer, text: str) -> list[Reference]:
    """The soonest comes first, and what is past comes last."""
    types = [kind.type for kind in all_kinds() if kind.series]
    found: dict[Target, Reference] = {}
    for match in references_of(viewer, _titled(viewer, text, types)).values():
        with suppress(InvalidInput):
            starts = [match] if match.at else occurrences_of(viewer, match, _OF_EACH_SERIES)
            found |= {each.target: each for each in starts}

    def distance(event: Reference) -> tuple[bool, timedelta]:
        away = resolve(event.at or viewer.now, viewer.zone) - viewer.now
        return away < timedelta(), abs(away)

    return sorted(found.values(), key=distance)[:_MOST_OFFERED]


def items_titled(viewer: Viewer, text: str) -> list[Reference]:
    """Only those that are open."""
    matches = _titled(viewer, text, [kind.type for kind in anchorable_kinds()])
    still_open = (it for it in matches if (can := kind_of(it).anchoring) and can.is_open(it))
    return list(references_of(viewer, still_open).values())


def _titled(viewer: Viewer, text: str, types: list[str]) -> list[Entity]:
    query = SearchQuery(terms=tuple(text.split()), types=tuple(types), is_titles_only=True)
    return index.ranked(viewer, query, _MOST_OFFERED) if query.terms else []
