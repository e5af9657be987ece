"""Keeps users' requests off the networks that only the server can reach."""

import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from django.conf import settings

from nexus_site.lib.outbound.errors import AddressRefused, OutboundError

Address = IPv4Address | IPv6Address

_GLOBAL_UNICAST = ip_network("2000::/3")
# What `is_global` lets through in some Python versions: protocol assignments (with Teredo), 6to4
# and its relays, and documentation. The other ways to wrap IPv4 lie outside global unicast.
_SPECIAL = [
    ip_network(network)
    for network in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")
]


def is_public(address: Address) -> bool:
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    is_special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not is_special


def system_resolver(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@dataclass(frozen=True)
class Guard:
    allowed: Sequence[IPv4Network | IPv6Network] = field(
        default_factory=lambda: settings.NEXUS_ALLOW_PRIVATE_ADDRESSES
    )
    resolver: Callable[[str], Sequence[str]] = system_resolver

    def allows(self, address: Address) -> bool:
        return is_public(address) or any(address in network for network in self.allowed)

    def addresses_of(self, host: str) -> list[Address]:
        """Connect to these and not to the name, which can resolve differently a second time."""
        allowed = [address for address in self._resolved(host) if self.allows(address)]
        if not allowed:
            raise AddressRefused(
                f"{host} is a private or reserved address. Whoever runs this server can allow it"
                " with NEXUS_ALLOW_PRIVATE_ADDRESSES."
            )
        return allowed

    def _resolved(self, host: str) -> list[Address]:
        try:
            return [ip_address(host)]
        except ValueError:
            pass
        try:
            return [ip_address(found) for found in dict.fromkeys(self.resolver(host))]
        except (OSError, UnicodeError):
            raise OutboundError(f"No server named {host} could be found.") from None
