"""The one HTTP client for addresses that users supply."""

from nexus_site.lib.outbound.client import Client, Reply, StreamedReply
from nexus_site.lib.outbound.errors import AddressRefused, OutboundError
from nexus_site.lib.outbound.guard import Guard
from nexus_site.lib.outbound.url import OutboundUrl

__all__ = [
    "AddressRefused",
    "Client",
    "Guard",
    "OutboundError",
    "OutboundUrl",
    "Reply",
    "StreamedReply",
]
