"""Where to join an event, read from its kept iCalendar lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from calendar_app.event import Event
from nexus_site.lib.content_lines.components import Component

_CONFERENCE_PROPERTIES = (
    "CONFERENCE",
    "X-GOOGLE-CONFERENCE",
    "X-MICROSOFT-SKYPETEAMSMEETINGURL",
    "X-MICROSOFT-ONLINEMEETINGEXTERNALLINK",
)
# Each service's domains, and how a meeting's path begins: invitations also link to help pages.
_SERVICES = {
    "Google Meet": (("meet.google.com",), r"/(lookup/|\w+-\w+-\w+)"),
    "Zoom": (("zoom.us", "zoom.com", "zoomgov.com"), r"/(j|w|s|my|wc)/"),
    "Teams": (
        ("teams.microsoft.com", "teams.microsoft.us", "teams.live.com", "teams.cloud.microsoft"),
        r"/(l/meetup-join|meet)/",
    ),
    "Jitsi": (("meet.jit.si", "8x8.vc"), r"/(?!static/)."),
    "Webex": (("webex.com",), r"/(meet/|join/|wbxmjs/|[\w-]+/j\.php)"),
}
# With IGNORECASE the range would hold i, k and s, since some of its letters fold to them.
_ADDRESS = re.compile(r"""(?i:https?)://[^\s<>"'\\()\[\]\x80-\U0010ffff]+""")
# No user name, backslash or other trick by which a browser might see another host.
_PLAIN_ADDRESS = re.compile(r"https?://[a-z0-9.-]+(:[0-9]+)?([/?#]\S*)?", re.IGNORECASE | re.ASCII)


class WebLink(NamedTuple):
    url: str
    # The service's name, or else the host, so that the user sees where the button leads.
    place: str


def meeting_link(event: Event) -> WebLink | None:
    """A conference property may lead anywhere. Other addresses count if their service is known."""
    kept = _kept(event)
    for line in (line for name in _CONFERENCE_PROPERTIES for line in kept.every(name)):
        if _PLAIN_ADDRESS.fullmatch(url := line.text.strip()):
            return WebLink(url, _service_at(url) or urlsplit(url).hostname or "")
    for url in _addresses_in(kept.text("URL"), event.location, event.description):
        if service := _service_at(url):
            return WebLink(url, service)
    return None


def web_page(event: Event) -> WebLink | None:
    """The event's URL, unless that is its meeting."""
    url = _kept(event).text("URL").strip()
    if _PLAIN_ADDRESS.fullmatch(url) and not _service_at(url):
        return WebLink(url, urlsplit(url).hostname or "")
    return None


def _kept(event: Event) -> Component:
    return Component.parse("VEVENT", event.ical_lines)


def _addresses_in(*texts: str) -> Iterator[str]:
    for found in _ADDRESS.findall(" ".join(texts)):
        if _PLAIN_ADDRESS.fullmatch(url := found.replace("&amp;", "&").rstrip(".,;:!?*")):
            yield url


def _service_at(url: str) -> str:
    parts = urlsplit(url)
    for name, (domains, path) in _SERVICES.items():
        is_theirs = any(f".{parts.hostname}".endswith(f".{domain}") for domain in domains)
        if is_theirs and re.match(path, parts.path):
            return name
    return ""
