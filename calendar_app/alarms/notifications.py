"""Notifies the user of an alarm, and snoozes it. The worker and the toast both use this."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qs, urlsplit

from calendar_app.actions.lookup import Located, locate
from calendar_app.actions.own_alarms import as_heard
from calendar_app.actions.whole_series import existing_event
from calendar_app.alarm_times import latest_alarm, next_alarm, ringing_order
from calendar_app.event import Event, EventStatus
from calendar_app.kept_lines.guests import ANSWER_VERBS, Attendance
from calendar_app.meetings import meeting_link
from calendar_app.repositories import calendars, events
from nexus_site.core.capabilities import MEMBERS_AHEAD, Alerts, DueTimes
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import Kind, kind_of, uncounted
from nexus_site.core.notifications import (
    LATE_AFTER,
    Notice,
    Notification,
    notify,
    settle_notifications,
    told_id,
)
from nexus_site.core.preferences import NoticeTopic
from nexus_site.core.repository import Repository
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.fields import AnyMoment, Instant
from nexus_site.lib.ical.times import moment_text
from nexus_site.lib.moments import Moment, parse_moment, resolve
from nexus_site.reads.timeline import timeline_keys
from nexus_site.store import Item
from nexus_site.web import formats
from nexus_site.web.reversing import url_of

_SETS_THE_TIMES = {
    *("start_utc", "start_tzid", "status", "rrule", "rdates", "exdates"),
    *("overridden", "onward_overrides"),
}


class AlarmTimes(DueTimes[Event]):
    """A muted calendar's timers run on in silence, so that unmuting it has nothing to set up."""

    raises_alerts = True

    def next_due(self, viewer: Viewer, entity: Event, after: datetime) -> datetime | None:
        """A time that passed before an import, or while the worker was down, is skipped."""
        if not (entity.reminder_minutes or entity.is_recurring or entity.onward_overrides):
            return None
        after = max(after, viewer.now)
        alarms = (next_alarm(each, after, viewer.zone) for each in as_heard(viewer, entity))
        return min((alarm.at for alarm in alarms if alarm), default=None)

    def moves_own_times(self, viewer: Viewer, before: Event | None, after: Event) -> bool:
        if not after.is_master and resolve(after.end_utc, UTC) < viewer.now - MEMBERS_AHEAD:
            return False
        if before is None:
            is_back = after.is_master and after.version > 1
            return is_back or bool(after.master_id or after.split_from_id)
        return not _SETS_THE_TIMES.isdisjoint(after.fields_differing_from(before))

    def is_due(self, viewer: Viewer, entity: Event, instant: datetime) -> bool:
        heard = as_heard(viewer, entity)
        return any(latest_alarm(each, instant, instant, viewer.zone) for each in heard)

    def on_due(self, work: Work, entity: Event, instant: datetime) -> None:
        notify_of_latest(work, entity, instant)


class Snooze(Entity):
    """A snoozed alarm is kept apart from its event, which may be read-only."""

    TYPE = "SNOOZE"

    event_id: str
    recurrence_id: AnyMoment | None = None
    starts_at: AnyMoment
    until: Instant


class SnoozeRepository(Repository[Snooze]):
    def index_keys(self, viewer: Viewer, entity: Snooze) -> Item:
        """A snooze is on the timeline, so that an open page knows when to poll."""
        return timeline_keys(viewer, entity.id, entity.until, entity.until)


snoozes = SnoozeRepository(Snooze)


class SnoozeTimes(DueTimes[Snooze]):
    is_fixed = True
    raises_alerts = True

    def next_due(self, viewer: Viewer, entity: Snooze, after: datetime) -> datetime | None:
        return entity.until if entity.until > after else None

    def first_due(self, viewer: Viewer, entity: Snooze) -> datetime | None:
        return entity.until

    def pass_over(self, work: Work, entity: Snooze, through: datetime) -> None:
        if entity.until <= through:
            work.delete(entity)

    def on_due(self, work: Work, entity: Snooze, instant: datetime) -> None:
        work.delete(entity)
        if found := live_occurrence(work, entity.event_id, entity.recurrence_id, entity.starts_at):
            name = f"{moment_text(entity.starts_at)}_until_{moment_text(instant)}"
            notify_of_alarm(work, found, instant, name)


def _alert_context(
    viewer: Viewer, entity: Event, notification: Notification
) -> Mapping[str, Any] | None:
    found = live_occurrence(viewer, entity.id, notification.recurrence_id, notification.starts_at)
    if found is None:
        return None
    return {
        "event": found.occurrence,
        "reference": kind_of(entity).reference(
            viewer, found.series, found.occurrence.recurrence_id
        ),
        "meeting": meeting_link(found.occurrence),
    }


def live_occurrence(
    viewer: Viewer, event_id: str, recurrence_id: Moment | None, starts_at: Moment | None
) -> Located | None:
    """Returns None if the occurrence has since gone, moved, or been called off or muted."""
    try:
        event = existing_event(viewer, event_id)
        found = locate(viewer, event_id, recurrence_id) if recurrence_id else Located(event, event)
        is_muted = calendars.get(viewer, found.series.calendar_id).alarms_muted
    except (NotFound, InvalidInput):
        return None
    is_declined = found.occurrence.answer is Attendance.DECLINED
    is_on = found.occurrence.status is not EventStatus.CANCELLED and not is_declined
    return found if is_on and not is_muted and found.occurrence.start_utc == starts_at else None


def notify_of_latest(work: Work, event: Event, since: datetime) -> None:
    """One alarm stands for all that a series and its overrides have missed since then."""
    series = events.find(work, event.master_id or "") if event.is_attached else event
    if series is None or not series.shows(event):
        return
    members = [event]
    if series.overridden and work.now - since > LATE_AFTER:
        members = [series, *filter(series.shows, events.overrides_of(work, series.id))]
    heard = (each for member in members for each in as_heard(work, member))
    latest = (latest_alarm(each, since, max(since, work.now), work.zone) for each in heard)
    alarm = max(filter(None, latest), key=ringing_order, default=None)
    if alarm and (found := live_occurrence(work, series.id, alarm.recurrence_id, alarm.start)):
        # The start names it, since a floating alarm has another instant in another zone.
        notify_of_alarm(work, found, alarm.at, f"{moment_text(alarm.start)}_{alarm.minutes}")


def notify_of_alarm(work: Work, found: Located, due_at: datetime, name: str) -> None:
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
    """The day is never "Today", since this may be read on another day."""
    time = "all day" if event.is_all_day else formats.clock(event.start_utc, viewer)
    return f"{formats.full_day(event.start_utc, viewer)}, {time}"


def snooze_alarm(work: Work, alarm: Notification, until: datetime) -> None:
    """An occurrence has one snooze, so a second takes the place of the first."""
    if live_occurrence(work, alarm.item_id, alarm.recurrence_id, alarm.starts_at) is None:
        raise InvalidInput("This event has since been moved, cancelled or muted.")
    snooze = snoozes.find(work, _snooze_id(alarm)) or Snooze.checked(
        id=_snooze_id(alarm),
        event_id=alarm.item_id,
        recurrence_id=alarm.recurrence_id,
        starts_at=alarm.starts_at,
        until=until,
    )
    work.save(snooze.changed(until=until))


def end_snooze(work: Work, alarm: Notification) -> None:
    if snooze := snoozes.find(work, _snooze_id(alarm)):
        work.delete(snooze)


def _snooze_id(alarm: Notification) -> str:
    return f"{alarm.item_id}_{moment_text(alarm.starts_at or alarm.due_at)}"


def _replies(
    viewer: Viewer, event: Event, news: Notification
) -> list[tuple[str, str, dict[str, str]]]:
    """While the invitation that the news links to, or that occurrence of it, awaits an answer."""
    if not (event.invited_as and news.topic is NoticeTopic.MEETING):
        return []
    query = urlsplit(news.url).query
    url = url_of("calendar:answer", event.id) + (f"?{query}" if query else "")
    try:
        for slot in parse_qs(query).get("occurrence", ()):
            event = locate(viewer, event.id, parse_moment(slot)).occurrence
    except (NotFound, InvalidInput):
        return []
    if event.answer is not Attendance.NEEDS_ACTION or event.status is EventStatus.CANCELLED:
        return []
    return [(label, url, {"status": status.value}) for status, label in ANSWER_VERBS.items()]


alarm_alerts = Alerts(
    "calendar/alert.html",
    _alert_context,
    replies=_replies,
    on_done=lambda work, event, alarm: end_snooze(work, alarm),
    on_snooze=lambda work, event, alarm, until: snooze_alarm(work, alarm, until),
)


snooze_kind = Kind(snoozes, counts=uncounted, due=SnoozeTimes())
