"""What waits to be sent to one destination, and the hold that lets one thread send it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import ceil

from nexus_site.core.connection import table
from nexus_site.core.entity import Value, attributes_of, new_id
from nexus_site.core.notifications import Notification
from nexus_site.core.timers import Timer
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.channels.destination import NotificationDestination, destinations
from nexus_site.lib.fields import Instant
from nexus_site.lib.moments import utc_now
from nexus_site.store import ABSENT, ConditionFailed, Item, Key, Put, Query

TIMER_TYPE = "OUTBOX"
# Longer than a turn and its last send, since it only runs out when a worker has died.
HOLD_LENGTH = timedelta(seconds=30)
_LOOK_AGAIN = timedelta(seconds=1)


class Delivery(Value):
    notification_id: str
    queued_at: Instant
    try_at: Instant


@dataclass(frozen=True)
class Outbox:
    viewer: Viewer
    destination_id: str
    holder_id: str = field(default_factory=new_id)

    def waiting(self) -> Iterator[Delivery]:
        """In the order in which they fell due."""
        query = Query.prefix(self.viewer.partition.key, self._key("").sort, limit=25)
        return map(Delivery.model_validate, self.viewer.read(query))

    def item(self, delivery: Delivery) -> Item:
        key = self._key(delivery.notification_id)
        return key.attributes() | {"entityType": "DELIVERY"} | attributes_of(delivery)

    def postpone(self, delivery: Delivery, until: datetime) -> None:
        # The condition keeps a late write from bringing back anything of a deleted user.
        with suppress(ConditionFailed):
            table().put(self.item(delivery.changed(try_at=until)), {"entityType": "DELIVERY"})

    def discard(self, delivery: Delivery) -> None:
        table().delete(self._key(delivery.notification_id))

    def take_hold(self) -> bool:
        try:
            table().put(self._hold(utc_now() + HOLD_LENGTH), ABSENT)
        except ConditionFailed:
            return False
        return True

    def release(self, pause_until: datetime | None) -> None:
        """A pause is a hold that nobody has, so that new deliveries wait for it too."""
        ours = {"holderId": self.holder_id}
        with suppress(ConditionFailed):
            if pause_until:
                table().put(self._hold(pause_until) | {"isPause": True}, ours)
            else:
                table().delete(self._hold_key, ours)

    def may_be_free_at(self) -> datetime:
        hold, soon = table().get(self._hold_key), utc_now() + _LOOK_AGAIN
        if hold and hold.get("isPause"):
            return max(soon, datetime.fromtimestamp(hold["ttl"], soon.tzinfo))
        return soon

    @property
    def _hold_key(self) -> Key:
        return self.viewer.key(f"HOLD#{self.destination_id}")

    def _hold(self, until: datetime) -> Item:
        held = {"entityType": "HOLD", "holderId": self.holder_id, "ttl": ceil(until.timestamp())}
        return self._hold_key.attributes() | held

    def _key(self, notification_id: str) -> Key:
        return self.viewer.key(f"DELIVERY#{self.destination_id}#{notification_id}")


def queue(work: Work, notification: Notification) -> None:
    """Commits with the notification, so that neither can exist without the other."""
    if notification.item_type == NotificationDestination.TYPE:
        return
    delivery = Delivery(notification_id=notification.id, queued_at=work.now, try_at=work.now)
    for destination in destinations.short_list(work):
        if destination.is_on:
            timer = Timer.about(work.partition.id, destination, work.now)
            work.write(Put(Outbox(work, destination.id).item(delivery)))
            work.write(Put(timer.changed(subject_type=TIMER_TYPE).item()))


def writes_to_queue(viewer: Viewer) -> int:
    """A delivery and a timer for each destination."""
    return 2 * sum(destination.is_on for destination in destinations.short_list(viewer))
