"""The offer to re-plan, when an event has landed on blocks."""

from django.template.defaultfilters import pluralize
from django.urls import reverse

from nexus_site.core.entity import Entity
from nexus_site.core.entry import EntryMark
from nexus_site.core.kinds import kind_of
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.routines import routine_sources
from nexus_site.lib.errors import Refusal
from nexus_site.lib.moments import Window, local_date, week_start
from nexus_site.reads.agenda import agenda_of, entries_in
from nexus_site.reads.timeline import rows_near
from nexus_site.web.offers import ToastOffer
from tasks_app.models.block import TimeBlock
from tasks_app.planning.free_time import busy_time, span_of
from tasks_app.planning.intervals import Interval, joined, overlaps


def offer_to_replan(viewer: Viewer, entity: Entity) -> ToastOffer | None:
    """It looks at the event's week and the next, or at this week and the next if that is later."""
    kind, zone = kind_of(entity), viewer.zone
    has_blocks = viewer.count(TimeBlock.TYPE) or routine_sources(viewer)
    if not (kind.timeline and kind.timeline.books_time and has_blocks):
        return None
    target = kind.as_target(entity)
    try:
        at = kind.reference(viewer, entity).at or viewer.now
        first = week_start(
            max(local_date(at, zone), viewer.today), viewer.preferences.first_weekday
        )
        entries = entries_in(viewer, Window(first, 14, zone), only_bookings=True)
    except Refusal:
        # The event is saved, and that is what the toast must say.
        return None
    taken = joined(busy_time(viewer, (entry for entry in entries if entry.id == target.id)))
    spans = (
        span_of(entry, zone)
        for entry in entries
        if entry.is_block and entry.mark in (EntryMark.CLASHING, EntryMark.MISSED)
    )
    if not (covered := [span for span in spans if overlaps(span, taken)]):
        return None
    return _offer(viewer, covered)


def offer_to_replan_around(viewer: Viewer, meeting: Interval) -> ToastOffer | None:
    """For a meeting that somebody else has put on the user's calendar."""
    if not (viewer.count(TimeBlock.TYPE) or routine_sources(viewer)):
        return None
    days = Window(local_date(meeting.start, viewer.zone), 2, viewer.zone)
    rows = rows_near(viewer, days, only_bookings=True)
    entries = agenda_of(viewer, rows, days, only_bookings=True).entries
    spans = (span_of(entry, viewer.zone) for entry in entries if entry.is_block and entry.is_busy)
    covered = [span for span in spans if span.end > viewer.now and overlaps(span, [meeting])]
    return _offer(viewer, covered) if covered else None


def _offer(viewer: Viewer, covered: list[Interval]) -> ToastOffer:
    url = reverse("planning:replan", query={"week": local_date(covered[0].start, viewer.zone)})
    return ToastOffer(f"It covers {len(covered)} block{pluralize(len(covered))}.", "Re-plan", url)
