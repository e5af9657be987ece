"""Asks on Today whether a title was watched, once its evening is over."""

from collections.abc import Iterator
from datetime import date

from lists_app.evenings.screening import EVENT, Screening, screenings
from lists_app.kinds import APP
from lists_app.progress import progress_for
from lists_app.views.cards import poster_of
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import resolve
from nexus_site.web.day_sources import DayCard, DaySource

_MOST_ASKED = 3


class ScreeningSource(DaySource):
    type = Screening.TYPE

    def cards(self, viewer: Viewer, day: date) -> Iterator[DayCard]:
        """It reads the event as it is now, so the question moves and goes with that."""
        is_used = viewer.preferences.uses_app(APP) and viewer.count(Screening.TYPE)
        if not (is_used and day == viewer.today):
            return
        waiting = [
            each
            for each in screenings.short_list(viewer)
            if not each.is_answered
            and (not each.shared_space_id or viewer.user_id in each.member_ids)
        ]
        events = kind_named(EVENT).repository.find_many(viewer, [it.event_id for it in waiting])
        over = [
            each
            for each in waiting
            if (event := events.get(each.event_id))
            and event.status != "CANCELLED"
            and resolve(event.end_utc, viewer.zone) <= viewer.now
        ]
        pairs = zip(over, progress_for(viewer, over), strict=True)
        for each in [it for it, progress in pairs if not it.is_behind(progress)][:_MOST_ASKED]:
            start = events[each.event_id].start_utc
            context = {"screening": each, "start": start, "poster": poster_of(each)}
            yield DayCard("lists/question.html", context, is_in_list=True)
