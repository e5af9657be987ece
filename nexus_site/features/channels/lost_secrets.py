"""The channels that must be set up again. A browser subscribes anew, with nothing to enter."""

from collections.abc import Iterator

from django.urls import reverse

from nexus_site.accounts.lost_secrets import LostSecret
from nexus_site.core.viewer import Viewer
from nexus_site.features.channels.destination import Channel, destinations

_ADVICE = {
    Channel.NTFY: "Enter the ntfy topic and its token",
    Channel.WEBHOOK: "Enter the webhook's address, and give its receiver the new signing secret",
}


def lost_channels(viewer: Viewer) -> Iterator[LostSecret]:
    for destination in destinations.find_many(viewer, _ADVICE).values():
        if destination.lacks_secrets:
            yield LostSecret(_ADVICE[destination.channel], reverse(f"channels:{destination.id}"))
