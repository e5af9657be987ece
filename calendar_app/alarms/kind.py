"""The part of the event kind that the worker and the toast use."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from calendar_app.alarms.ringing import ring_latest, standing
from calendar_app.alarms.snoozes import end_snooze, snooze_alarm
from calendar_app.alarms.times import latest_alarm, next_alarm
from calendar_app.event import Event
from calendar_app.meetings import meeting_link
from nexus_site.core.capabilities import Alerts, DueTimes
from nexus_site.core.kinds import kind_of
from nexus_site.core.notifications import Notification
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work


class AlarmTimes(DueTimes[Event]):
    """A muted calendar's timers run on in silence, so that unmuting it has nothing to set up."""

    raises_alerts = True

    def next_due(self, viewer: Viewer, entity: Event, after: datetime) -> datetime | None:
        """Never a time that has passed, whether before an import or while the worker was down."""
        if not (entity.reminder_minutes or entity.is_recurring or entity.onward_overrides):
            return None
        alarm = next_alarm(entity, max(after, viewer.now), viewer.zone)
        return alarm.at if alarm else None

    def is_due(self, viewer: Viewer, entity: Event, instant: datetime) -> bool:
        return latest_alarm(entity, instant, instant, viewer.zone) is not None

    def on_due(self, work: Work, entity: Event, instant: datetime) -> None:
        ring_latest(work, entity, instant)


def _alert_context(
    viewer: Viewer, entity: Event, notification: Notification
) -> Mapping[str, Any] | None:
    found = standing(viewer, entity.id, notification.recurrence_id, notification.starts_at)
    if found is None:
        return None
    return {
        "event": found.occurrence,
        "reference": kind_of(entity).reference(
            viewer, found.series, found.occurrence.recurrence_id
        ),
        "meeting": meeting_link(found.occurrence),
    }


alarm_alerts = Alerts(
    "calendar/alert.html",
    _alert_context,
    on_done=lambda work, event, alarm: end_snooze(work, alarm),
    on_snooze=lambda work, event, alarm, until: snooze_alarm(work, alarm, until),
)
