"""The channels that must be set up again. A browser subscribes anew, with nothing to enter."""

from collections.abc import Iterator

from django.urls import reverse

from nexus_site.channels.destination import Channel, destinations
from nexus_site.core.account import Account
from nexus_site.core.lost_secrets import LostSecret

_ADVICE = {
    Channel.NTFY: "Enter the ntfy topic and its token",
    Channel.WEBHOOK: "Enter the webhook's address, and give its receiver the new signing secret",
}


def lost_channels(account: Account) -> Iterator[LostSecret]:
    for destination in destinations.find_many(account, _ADVICE).values():
        if destination.lacks_secrets:
            yield LostSecret(_ADVICE[destination.channel], reverse(f"channels:{destination.id}"))
