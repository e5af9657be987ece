"""The addresses of a public-inbox archive, as people copy them from their browser."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, quote, unquote, urlsplit

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.outbound import AddressRefused, OutboundUrl

_PAGE_OF_A_LIST = re.compile(r"(new\.html|new\.atom|index\.html|all\.mbox\.gz)$")
_VIEWS_OF_A_MESSAGE = ("T", "t", "raw", "t.mbox.gz", "t.atom")


class MessageAddress(NamedTuple):
    archive_url: str
    message_id: str

    @property
    def url(self) -> str:
        return f"{self.archive_url}{quote(self.message_id, safe='@')}/"


def archive_address(url: str, field: str = "archive_url") -> str:
    """With one slash at its end, and without the name of a page."""
    try:
        target = OutboundUrl.parse(url)
        path = urlsplit(url.strip()).path
    except (AddressRefused, ValueError) as error:
        raise InvalidInput(str(error), field) from None
    if target.credentials:
        raise InvalidInput("Use a public address, with no user name or password in it.", field)
    return f"{target.scheme}://{target.authority}{_PAGE_OF_A_LIST.sub('', path).rstrip('/')}/"


def search_in(url: str) -> str:
    """The search of a page of results."""
    return parse_qs(urlsplit(url.strip()).query).get("q", [""])[0]


def message_address(url: str) -> MessageAddress:
    parts = archive_address(url, "url").rstrip("/").split("/")
    is_view = parts[-1] in _VIEWS_OF_A_MESSAGE
    *archive, message_id = parts[:-1] if is_view else parts
    if len(archive) < 3 or not (is_view or len(archive) > 3 or "@" in unquote(message_id)):
        raise InvalidInput("This address names no message. Copy it from a message’s page.", "url")
    return MessageAddress("/".join([*archive, ""]), unquote(message_id))
