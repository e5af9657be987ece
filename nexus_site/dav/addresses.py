"""What the addresses under /dav/ stand for. Only the caller's own exist."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Self
from urllib.parse import quote, unquote, urljoin, urlsplit

from nexus_site.accounts.user import User, folded
from nexus_site.lib.errors import NotFound

ROOT = "/dav/"
_PLAIN = re.compile(r"[0-9A-Za-z.@_-]*")


class Level(Enum):
    ROOT = auto()
    PRINCIPALS = auto()
    PRINCIPAL = auto()
    HOMES = auto()
    HOME = auto()
    COLLECTION = auto()
    MEMBER = auto()


class NothingHere(NotFound):
    def __init__(self) -> None:
        super().__init__("There is nothing at this address.")


@dataclass(frozen=True)
class DavPath:
    level: Level
    collection: str = ""
    member: str = ""

    @classmethod
    def of_path(cls, user: User, path: str) -> Self:
        """`path` is decoded, so a member's %2F has become "/". Collections do not nest."""
        if not f"{path}/".startswith(ROOT):
            raise NothingHere
        area, name, collection, member = [*path[len(ROOT) :].split("/", 3), "", "", ""][:4]
        is_own = folded(name) == folded(user.name)
        match area, name, collection, member:
            case "", "", "", "":
                return cls(Level.ROOT)
            case "principals", "", "", "":
                return cls(Level.PRINCIPALS)
            case "calendars", "", "", "":
                return cls(Level.HOMES)
            case "principals", _, "", "" if is_own:
                return cls(Level.PRINCIPAL)
            case "calendars", _, "", "" if is_own:
                return cls(Level.HOME)
            case "calendars", _, _, _ if is_own and collection:
                return cls(Level.MEMBER if member else Level.COLLECTION, collection, member)
        raise NothingHere

    @classmethod
    def of_href(cls, user: User, href: str, base: str) -> Self:
        """The host is ignored, since a proxy may know us by another."""
        try:
            path = urlsplit(href if href.startswith("/") else urljoin(base, href)).path
        except ValueError:
            raise NothingHere from None
        return cls.of_path(user, unquote(path))

    def href(self, user: User) -> str:
        name = segment(user.name)
        match self.level:
            case Level.ROOT:
                return ROOT
            case Level.PRINCIPALS:
                return f"{ROOT}principals/"
            case Level.PRINCIPAL:
                return f"{ROOT}principals/{name}/"
            case Level.HOMES:
                return f"{ROOT}calendars/"
            case Level.HOME:
                return f"{ROOT}calendars/{name}/"
        return f"{ROOT}calendars/{name}/{segment(self.collection)}/{segment(self.member)}"


def segment(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else quote(name, safe="@")
