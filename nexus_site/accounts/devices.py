"""The calendar apps that a token can be made for, and what may keep them from the server."""

from enum import StrEnum
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit


class CalendarApp(StrEnum):
    IOS = "ios"
    MACOS = "macos"
    ANDROID = "android"
    THUNDERBIRD = "thunderbird"
    OTHER = "other"


class Offer(NamedTuple):
    label: str
    apps: str
    icon: str
    suggested_name: str


OFFERS = {
    CalendarApp.IOS: Offer("iPhone or iPad", "Calendar and Reminders", "smartphone", "iPhone"),
    CalendarApp.ANDROID: Offer("Android", "Through DAVx⁵", "smartphone", "Android phone"),
    CalendarApp.MACOS: Offer("Mac", "Calendar and Reminders", "monitor", "Mac"),
    CalendarApp.THUNDERBIRD: Offer("Thunderbird", "Calendars and tasks", "mail", "Thunderbird"),
    CalendarApp.OTHER: Offer("Another app", "Any that speaks CalDAV", "calendar", "Calendar app"),
}


class ServerUrl(NamedTuple):
    url: str

    @property
    def is_encrypted(self) -> bool:
        return urlsplit(self.url).scheme == "https"

    @property
    def is_this_computer(self) -> bool:
        """On any other device, such an address leads to that device itself."""
        host = (urlsplit(self.url).hostname or "").removesuffix(".")
        try:
            address = ip_address(host)
        except ValueError:
            return host.rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified
