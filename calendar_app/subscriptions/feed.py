"""Fetches a feed, and accepts nothing but a whole calendar."""

import re
from hashlib import sha256
from typing import NamedTuple

from nexus_site.lib.encryption import is_hidden
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.reading import SNIFFED_BYTES, CalendarFile, read_file
from nexus_site.lib.outbound import Client, OutboundError, OutboundUrl, Reply
from nexus_site.lib.text_files import Decoder, encoding_named, plain_bytes

MAX_FEED_BYTES = 50 * 1024 * 1024
FETCH_SECONDS = 30
_CHECK_SECONDS = 5

_OPENING = re.compile(rb"\s*BEGIN[ \t]*:[ \t]*VCALENDAR", re.IGNORECASE)
# What can safely be sent back in a header.
_VALIDATOR = re.compile(r"[ -~]{1,500}")
# Many servers write the time of the reply into every event.
_STAMP = re.compile(rb"(?<=\nDTSTAMP:)\d{8}T\d{6}Z?")
_CHARSET = re.compile(r'charset="?([\w-]{1,40})', re.IGNORECASE)
_MEANINGS = {
    401: "The server wants a user name and password, or did not accept them",
    403: "The server refuses to share this calendar",
    404: "There is no calendar at this address",
    410: "The calendar at this address has been removed",
    429: "The server is getting too many requests",
}


class Download(NamedTuple):
    """A feed that is not parsed yet, since it may turn out to be the same as last time."""

    body: bytes
    etag: str
    last_modified: str
    charset: str = ""

    @property
    def digest(self) -> str:
        return sha256(_STAMP.sub(b"", self.body)).hexdigest()


def check_address(url: str) -> None:
    if is_hidden(url):
        raise InvalidInput("Enter the whole address. This one has a part left out.", "feed_url")
    if not re.match(r"(https?|webcals?)://", url, re.IGNORECASE):
        message = "Use an address that starts with https://, http:// or webcal://."
        raise InvalidInput(message, "feed_url")
    try:
        Client(_CHECK_SECONDS).check(_over_https(url))
    except OutboundError as error:
        raise InvalidInput(error.message, "feed_url") from None


def host_of(url: str) -> str:
    return OutboundUrl.parse(_over_https(url)).host


def without_credentials(url: str) -> str:
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)


def download_feed(url: str, etag: str, last_modified: str) -> Download | None:
    """None if it has not changed since it gave these validators."""
    given = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    conditions = {name: value for name, value in given.items() if value}
    headers = {"Accept": "text/calendar, */*;q=0.5", **conditions}
    reply = Client(FETCH_SECONDS, MAX_FEED_BYTES).get(_over_https(url), headers)
    if reply.status == 304 and conditions:
        return None
    if reply.status != 200:
        meaning = _MEANINGS.get(reply.status, "The server did not send the calendar")
        raise InvalidInput(f"{meaning} (HTTP {reply.status}).")
    validators = _validator(reply, "ETag"), _validator(reply, "Last-Modified")
    charset = _CHARSET.search(reply.headers.get("Content-Type", ""))
    return Download(reply.body, *validators, charset[1] if charset else "")


def _over_https(url: str) -> str:
    """webcal names no transport, and over HTTP anyone on the way could read the address."""
    return re.sub(r"^webcals?:", "https:", url, flags=re.IGNORECASE)


def whole_calendar(feed: Download) -> CalendarFile:
    """Stricter than an import, since whatever a feed leaves out is deleted."""
    encoding = Decoder(encoding_named(feed.charset)).encoding_for(feed.body)
    if not _OPENING.match(plain_bytes(feed.body[:SNIFFED_BYTES], encoding)):
        raise InvalidInput(
            "The address gives something other than a calendar, such as a web page."
            " Look for a link marked iCal or ICS."
        )
    file = read_file(feed.body, encoding)
    if file.is_cut_off:
        raise InvalidInput("The calendar stops before its end.")
    return file


def _validator(reply: Reply, name: str) -> str:
    value = reply.headers.get(name, "")
    return value if _VALIDATOR.fullmatch(value) else ""
