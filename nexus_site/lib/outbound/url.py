"""An http or https address, taken apart once, so that what is checked is what is used."""

from base64 import b64encode
from dataclasses import dataclass, field, replace
from typing import Self
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

from urllib3.util import parse_url

from nexus_site.lib.outbound.errors import AddressRefused

MAX_URL_LENGTH = 4000
_PORTS = {"http": 80, "https": 443}
_MALFORMED = "This is not a valid address. Check it for typing mistakes."


@dataclass(frozen=True)
class OutboundUrl:
    scheme: str
    host: str
    port: int
    # The path includes the query.
    path: str = field(repr=False)
    # "user:password", percent-encoded.
    credentials: str = field(default="", repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        if len(url) > MAX_URL_LENGTH:
            raise AddressRefused(f"An address can have {MAX_URL_LENGTH:,} characters at most.")
        if not url.strip().lower().startswith(("http://", "https://")):
            raise AddressRefused("Use an address that starts with https:// or http://.")
        try:
            parts = parse_url(url.strip())
        except ValueError:
            raise AddressRefused(_MALFORMED) from None
        host = (parts.host or "").strip("[]")
        is_host = host and host.isascii() and host.isprintable() and " " not in host
        if not (parts.scheme and is_host and url.strip().isprintable()) or parts.port == 0:
            raise AddressRefused(_MALFORMED)
        port = parts.port or _PORTS[parts.scheme]
        return cls(parts.scheme, host, port, parts.request_uri, parts.auth or "")

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def headers(self) -> dict[str, str]:
        if not self.credentials:
            return {"Host": self.authority}
        user, _, password = self.credentials.partition(":")
        pair = b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
        return {"Host": self.authority, "Authorization": f"Basic {pair}"}

    def redirected_to(self, location: str) -> Self:
        try:
            base = f"{self.scheme}://{self.authority}{self.path}"
            following = self.parse(
                location if urlsplit(location).scheme else urljoin(base, location)
            )
        except (ValueError, AddressRefused):
            message = f"{self.host} redirects to something that is not a web address."
            raise AddressRefused(message) from None
        if self.trusts(following) and not following.credentials:
            return replace(following, credentials=self.credentials)
        return following

    def trusts(self, other: Self) -> bool:
        """Credentials may go on only to the same server, or to its upgrade to HTTPS."""
        here, there = (self.scheme, self.port), (other.scheme, other.port)
        is_upgrade = (here, there) == (("http", 80), ("https", 443))
        return self.host == other.host and (here == there or is_upgrade)
