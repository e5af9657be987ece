"""Messages name a host at most, since the rest of an address is often a secret."""

from nexus_site.lib.errors import Refusal


class OutboundError(Refusal):
    """The request gave no whole reply."""


class AddressRefused(OutboundError):
    """The address is malformed or not allowed, so trying again will not help."""
