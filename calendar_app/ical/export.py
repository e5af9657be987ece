"""A calendar as an .ics file."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle, write_bundle
from calendar_app.ical.storing import whole_bundle
from calendar_app.repositories import calendars, events
from calendar_app.user_calendar import Calendar
from nexus_site.core.viewer import Viewer
from nexus_site.features.ical_originals.large_lines import put_back
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.writing import CONTENT_TYPE, ZonesInUse, write_file
from nexus_site.reads import catalogue

_EVENTS_A_READ = 250


def export_response(viewer: Viewer, calendar_id: str) -> StreamingHttpResponse:
    """The download, for the API and the pages alike."""
    calendar = calendars.get(viewer, calendar_id)
    return _response(calendar.name, export_calendar(viewer, calendar))


def file_response(name: str, bundles: Iterable[Bundle]) -> StreamingHttpResponse:
    return _response(name, _written(name, bundles))


def _response(name: str, blocks: Iterator[bytes]) -> StreamingHttpResponse:
    # The table is read for the first block, so a failure is an error and not a short file.
    response = StreamingHttpResponse(chain([next(blocks)], blocks), content_type=CONTENT_TYPE)
    file_name = f"{slugify(name, allow_unicode=True)[:80] or 'calendar'}.ics"
    response["Content-Disposition"] = content_disposition_header(True, file_name) or ""
    return response


def export_calendar(viewer: Viewer, calendar: Calendar) -> Iterator[bytes]:
    return _written(calendar.name, bundles_in(viewer, calendar), partial(put_back, viewer))


def _written(
    name: str,
    bundles: Iterable[Bundle],
    finished: Callable[[Component], Component] = lambda each: each,
) -> Iterator[bytes]:
    zones = ZonesInUse()
    components = chain.from_iterable(write_bundle(b, zones) for b in bundles)
    header = [Property.of_text(each, name) for each in ("NAME", "X-WR-CALNAME")]
    return write_file(map(finished, components), zones, header)


def bundles_in(viewer: Viewer, calendar: Calendar) -> Iterator[Bundle]:
    """A download can be slow, and an event may have moved to another calendar by its turn."""
    listed = _listed_bundles(viewer, calendar)
    return (bundle for bundle in listed if bundle.events[0].calendar_id == calendar.id)


def _listed_bundles(viewer: Viewer, calendar: Calendar) -> Iterator[Bundle]:
    ids = sorted(catalogue.ids(viewer, Event, {"calendar": calendar.id}))
    for start in range(0, len(ids), _EVENTS_A_READ):
        found = events.find_many(viewer, ids[start : start + _EVENTS_A_READ])
        for _, event in sorted(found.items()):
            if not event.is_override:
                yield whole_bundle(viewer, event)
            elif not (event.is_attached or events.find(viewer, event.master_id or "")):
                yield Bundle(event.uid, None, (event,))
