"""A snoozed alarm. It is kept apart from its event, which may be read-only."""

from datetime import datetime

from calendar_app.alarms.ringing import ring, standing
from nexus_site.core.capabilities import DueTimes
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import Kind, uncounted
from nexus_site.core.notifications import Notification
from nexus_site.core.repository import Repository
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import AnyMoment, Instant
from nexus_site.lib.ical.times import moment_text
from nexus_site.reads.timeline import timeline_keys
from nexus_site.store import Item


class Snooze(Entity):
    TYPE = "SNOOZE"

    event_id: str
    recurrence_id: AnyMoment | None = None
    starts_at: AnyMoment
    until: Instant


class SnoozeRepository(Repository[Snooze]):
    def index_keys(self, viewer: Viewer, entity: Snooze) -> Item:
        """On the timeline, so that an open page knows when to look for the toast."""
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
        if found := standing(work, entity.event_id, entity.recurrence_id, entity.starts_at):
            name = f"{moment_text(entity.starts_at)}_until_{moment_text(instant)}"
            ring(work, found, instant, name)


def snooze_alarm(work: Work, alarm: Notification, until: datetime) -> None:
    """An occurrence has one snooze, so a second takes the place of the first."""
    if standing(work, alarm.item_id, alarm.recurrence_id, alarm.starts_at) is None:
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


snooze_kind = Kind(snoozes, counts=uncounted, due=SnoozeTimes())
