"""Tells the user of an alarm, if its event still stands."""

from datetime import datetime

from calendar_app.actions.locating import Located, locate
from calendar_app.actions.whole_series import existing_event
from calendar_app.alarms.times import latest_alarm, ringing_order
from calendar_app.event import Event, EventStatus
from calendar_app.repositories import calendars, events
from nexus_site.core.kinds import kind_of
from nexus_site.core.notifications import (
    LATE_AFTER,
    Notice,
    notify,
    settle_notifications,
    told_id,
)
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.ical.times import moment_text
from nexus_site.lib.moments import Moment
from nexus_site.web import formats


def standing(
    viewer: Viewer, event_id: str, recurrence_id: Moment | None, starts_at: Moment | None
) -> Located | None:
    """None if what was to start then has since gone, moved, or been cancelled or muted."""
    try:
        event = existing_event(viewer, event_id)
        found = locate(viewer, event_id, recurrence_id) if recurrence_id else Located(event, event)
        is_muted = calendars.get(viewer, found.series.calendar_id).alarms_muted
    except (NotFound, InvalidInput):
        return None
    is_on = found.occurrence.status is not EventStatus.CANCELLED
    return found if is_on and not is_muted and found.occurrence.start_utc == starts_at else None


def ring_latest(work: Work, event: Event, since: datetime) -> None:
    """One alarm stands for all that a series and its overrides have missed since then."""
    series = events.find(work, event.master_id or "") if event.is_attached else event
    if series is None or not series.shows(event):
        return
    members = [event]
    if series.overridden and work.now - since > LATE_AFTER:
        members = [series, *filter(series.shows, events.overrides_of(work, series.id))]
    latest = (latest_alarm(each, since, max(since, work.now), work.zone) for each in members)
    alarm = max(filter(None, latest), key=ringing_order, default=None)
    if alarm and (found := standing(work, series.id, alarm.recurrence_id, alarm.start)):
        # Named by the start, since a floating alarm has another instant in another zone.
        ring(work, found, alarm.at, f"{moment_text(alarm.start)}_{alarm.minutes}")


def ring(work: Work, found: Located, due_at: datetime, name: str) -> None:
    series, event = found
    if told_id(work, series, name, due_at):
        return
    if series.is_master or len(event.reminder_minutes) > 1:
        settle_notifications(work, series)
    reference = kind_of(series).reference(work, series, event.recurrence_id)
    notice = Notice(
        title=reference.title,
        body=" · ".join(filter(None, (_start_words(event, work), event.location))),
        url=reference.url,
        recurrence_id=reference.recurrence_id,
        starts_at=event.start_utc,
        name=name,
    )
    notify(work, series, notice, due_at)


def _start_words(event: Event, viewer: Viewer) -> str:
    """Never "Today", since this may be read on another day."""
    time = "all day" if event.is_all_day else formats.clock(event.start_utc, viewer)
    return f"{formats.full_day(event.start_utc, viewer)}, {time}"
