"""What a user, or the outcome of a delivery, does to a destination."""

from collections.abc import Iterator

from django.urls import reverse

from nexus_site.accounts.lost_secrets import LostSecret
from nexus_site.core.notifications import Notice, notify, settle_notifications
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.channels.destination import (
    Channel,
    Failure,
    NotificationDestination,
    destinations,
)

_ADVICE = {
    Channel.NTFY: "Enter the ntfy topic and its token",
    Channel.WEBHOOK: "Enter the webhook's address, and give its receiver the new signing secret",
}


@use_case
def set_up(work: Work, /, channel: Channel, **fields: str) -> None:
    """A user has only one destination on these channels. A new one starts switched on."""
    known = destinations.find(work, channel) or NotificationDestination(
        id=channel.value, channel=channel
    )
    work.save(_without_failure(work, known).changed(**fields))


@use_case
def switch(work: Work, /, destination_id: str, is_on: bool) -> NotificationDestination:
    destination = destinations.get(work, destination_id)
    return work.save(_without_failure(work, destination).changed(is_on=is_on))


@use_case
def remove(work: Work, /, destination_id: str) -> None:
    if destination := destinations.find(work, destination_id):
        work.delete(_without_failure(work, destination))


@use_case
def record_success(work: Work, /, destination_id: str) -> None:
    destination = destinations.find(work, destination_id)
    if destination and destination.failure:
        work.save(_without_failure(work, destination))


@use_case
def record_failure(
    work: Work, /, destination_id: str, reason: str, *, will_retry: bool, announce: bool
) -> None:
    destination = destinations.find(work, destination_id)
    if destination is None:
        return
    earlier = destination.failure or Failure(reason=reason, since=work.now)
    failure = earlier.changed(
        reason=reason, will_retry=will_retry, is_announced=announce or earlier.is_announced
    )
    destination = work.save(destination.changed(failure=failure))
    if announce and not earlier.is_announced:
        notice = Notice(f"{destination.name} is failing", reason, reverse("channels:settings"))
        notify(work, destination, notice, work.now)


@use_case
def record_nothing_to_retry(work: Work, /, destination_id: str) -> None:
    destination = destinations.find(work, destination_id)
    if destination and destination.failure:
        work.save(destination.changed(failure=destination.failure.changed(will_retry=False)))


def _without_failure(work: Work, destination: NotificationDestination) -> NotificationDestination:
    if destination.failure and destination.failure.is_announced:
        settle_notifications(work, destination)
    return destination.changed(failure=None)


def lost_channels(viewer: Viewer) -> Iterator[LostSecret]:
    for destination in destinations.find_many(viewer, _ADVICE).values():
        if destination.lacks_secrets:
            yield LostSecret(_ADVICE[destination.channel], reverse(f"channels:{destination.id}"))
