"""Which properties a PROPFIND or a REPORT asks for, and the answer for one address."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self
from xml.etree.ElementTree import Element

from nexus_site.dav import markup
from nexus_site.dav.addresses import segment
from nexus_site.dav.errors import DAV
from nexus_site.dav.properties import (
    DISPLAY_NAME,
    RESOURCE_TYPE,
    SCHEDULE_TAG,
    MemberProperties,
    Properties,
)
from nexus_site.dav.resources import Resource
from nexus_site.lib.errors import TooLarge

# Every member's answer repeats the names.
MAX_NAMES_LENGTH = 8_000
# No XML can hold this character.
_GAP = "\0"

# The live properties of RFC 4918. Later RFCs keep theirs out of allprop.
_IN_ALLPROP = {DISPLAY_NAME, RESOURCE_TYPE} | {
    f"{DAV}get{name}" for name in ("etag", "contenttype", "contentlength", "lastmodified")
}


@dataclass(frozen=True)
class PropertySelection:
    names: tuple[str, ...] = ()
    is_all: bool = False
    is_names_only: bool = False

    @classmethod
    def of(cls, request: Element | None) -> Self:
        if request is None:
            return cls(is_all=True)
        if request.find(f"{DAV}propname") is not None:
            return cls(is_names_only=True)
        asked = [*request.iterfind(f"{DAV}prop/*"), *request.iterfind(f"{DAV}include/*")]
        names = tuple(dict.fromkeys(each.tag for each in asked))
        if sum(map(len, names)) > MAX_NAMES_LENGTH:
            raise TooLarge(f"The properties' names are over {MAX_NAMES_LENGTH:,} characters.")
        return cls(names, is_all=request.find(f"{DAV}prop") is None)

    def response(self, properties: Properties) -> str:
        return markup.response(properties.href, self._propstats(properties))

    def for_members(self, properties: MemberProperties) -> Callable[..., str]:
        """Gives a member's response, at its own address unless it is given another."""
        others = {name: write for name, write in properties.own.items() if name != SCHEDULE_TAG}
        plain = self._from_template(properties._replace(own=others))
        if SCHEDULE_TAG not in self.names:
            return plain
        tagged, tag_of = self._from_template(properties), properties.own[SCHEDULE_TAG]
        return lambda member, href="": (tagged if tag_of(member) else plain)(member, href)

    def _from_template(self, properties: MemberProperties) -> Callable[..., str]:
        """The XML is the same for all members, so it is written once, with gaps for values."""
        base, shared, own = properties
        gaps = {name: f"{_GAP}{name}{_GAP}" for name in own}
        first, *rest = self._propstats(Properties(base, {**shared, **gaps})).split(_GAP)
        steps = [(own[name], after) for name, after in zip(rest[::2], rest[1::2], strict=True)]

        def response(member: Resource, href: str = "") -> str:
            content = first
            for write, after in steps:
                content += write(member) + after
            address = markup.text(href) if href else base + segment(member.name)
            return f"<D:response><D:href>{address}</D:href>{content}</D:response>"

        return response

    def _propstats(self, properties: Properties) -> str:
        if self.is_names_only:
            return markup.propstat(200, map(markup.element, properties.names))
        names = self.names
        if self.is_all:
            names = (*(name for name in properties.live if name in _IN_ALLPROP), *names)
            names = (*names, *properties.dead)
        written = {name: properties.written(name) for name in names}
        found = [value for value in written.values() if value]
        missing = [markup.element(name) for name, value in written.items() if not value]
        answer = markup.propstat(200, found) if found or not missing else ""
        return answer + markup.propstat(404, missing) if missing else answer
