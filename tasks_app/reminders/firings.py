"""How far a reminder has fired. It is kept beside the reminder, whose version firing leaves alone.

Notifications cannot say this: they expire, and they are keyed by an instant, which for a floating
time changes with the user's zone.
"""

from datetime import datetime, timedelta, tzinfo

from nexus_site.core.entity import Value, attributes_of
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.fields import AnyMoment, Instant
from nexus_site.lib.moments import Moment, resolve
from nexus_site.store import Delete, Key, Put
from tasks_app.models.reminder import Reminder


class Firing(Value):
    # The reminder's `due` at the time. Moving or snoozing the reminder outdates this record.
    due: AnyMoment
    through: AnyMoment
    # When it last spoke up, which a nag does too.
    spoke_at: Instant | None = None
    # What it said then, which the next firing takes the place of.
    notification_id: str | None = None
    # It may have been answered where it was restored from, so it does not nag about this time.
    is_hushed: bool = False

    def covers(self, reminder: Reminder, moment: Moment, zone: tzinfo) -> bool:
        return self.due == reminder.due and resolve(moment, zone) <= resolve(self.through, zone)

    def is_before(self, nag: datetime | None) -> bool:
        if nag is None or self.is_hushed:
            return False
        return self.spoke_at is None or self.spoke_at < nag


def last_firing(viewer: Viewer, reminder: Reminder) -> Firing | None:
    key = _key(viewer, reminder)
    item = viewer.fetch([key]).get(key)
    return Firing.model_validate(item) if item else None


def record_firing(
    work: Work, reminder: Reminder, firing: Firing, kept_for: timedelta | None = None
) -> None:
    expiry = {"ttl": int((work.now + kept_for).timestamp())} if kept_for else {}
    item = _key(work, reminder).attributes() | {"entityType": "FIRING"} | attributes_of(firing)
    work.write(Put(item | expiry))


def keep_firing(work: Work, reminder: Reminder, kept_for: timedelta | None) -> None:
    """Set how long the record lasts. None keeps it for good."""
    if firing := last_firing(work, reminder):
        record_firing(work, reminder, firing, kept_for)


def pass_over(work: Work, reminder: Reminder, through: datetime, *, stops_nags: bool) -> None:
    """Count its times up to then as fired. It stays due until it is answered."""
    if (moment := reminder.latest_by(through, work.zone)) is None:
        return
    earlier = last_firing(work, reminder)
    is_told = earlier is not None and earlier.covers(reminder, moment, work.zone)
    if earlier and is_told and not earlier.is_before(reminder.latest_nag(through, work.zone)):
        return
    firing = Firing(
        due=reminder.due,
        through=moment,
        spoke_at=through,
        notification_id=earlier.notification_id if earlier else None,
        is_hushed=stops_nags,
    )
    record_firing(work, reminder, firing)


def rewind_firing(work: Work, reminder: Reminder) -> None:
    """A firing that lies ahead of the clock stands only for the times that have really come."""
    firing = last_firing(work, reminder)
    if firing is None or firing.spoke_at is None or firing.spoke_at <= work.now:
        return
    if moment := reminder.latest_by(work.now, work.zone):
        rewound = firing.changed(due=reminder.due, through=moment, spoke_at=work.now)
        record_firing(work, reminder, rewound)
    else:
        work.write(Delete(_key(work, reminder)))


def _key(viewer: Viewer, reminder: Reminder) -> Key:
    return viewer.key(f"FIRING#{reminder.id}")
