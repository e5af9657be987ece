"""A signed-in request, with what it is addressed to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Self
from xml.etree.ElementTree import Element

from django.http import HttpRequest

from nexus_site.accounts.user import User
from nexus_site.core.viewer import Viewer
from nexus_site.dav import markup
from nexus_site.dav.addresses import DavPath, Level, NothingHere
from nexus_site.dav.collections import Collection, collection_named
from nexus_site.dav.errors import BadRequest, PreconditionFailed
from nexus_site.dav.resources import Resource
from nexus_site.lib.errors import TooLarge

_TAG = re.compile(r'(?:W/)?"[^"]*"|[^\s,]+')


@dataclass(frozen=True)
class Precondition:
    """Each is None when its header is absent."""

    match: frozenset[str] | None = None
    none_match: frozenset[str] | None = None
    schedule_tags: frozenset[str] | None = None

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> Self:
        names = "If-Match", "If-None-Match", "If-Schedule-Tag-Match"
        return cls(*(_tags(headers.get(name)) for name in names))

    def check_schedule_tag(self, collection: Collection, member: Resource | None) -> None:
        tags = self.schedule_tags
        if tags is not None and not (member and collection.schedule_tag(member) in tags):
            raise PreconditionFailed

    def check(self, etag: str | None, earlier_etag: str | None = None) -> None:
        """`etag` is None when nothing is stored at the address."""
        if not self.names(earlier_etag):
            self.check_match(etag)
        if self.excludes(etag):
            raise PreconditionFailed("Something is stored at this address already.")

    def check_match(self, etag: str | None) -> None:
        if self.match is not None and (etag is None or not self.match & {"*", etag}):
            raise PreconditionFailed

    def names(self, etag: str | None) -> bool:
        return etag in (self.match or ())

    def excludes(self, etag: str | None) -> bool:
        return bool(etag and self.none_match and self.none_match & {"*", etag})


@dataclass(frozen=True)
class DavRequest:
    http: HttpRequest
    user: User
    viewer: Viewer
    address: DavPath

    @property
    def href(self) -> str:
        return self.address.href(self.user)

    @property
    def precondition(self) -> Precondition:
        return Precondition.of(self.http.headers)

    @cached_property
    def reader(self) -> Viewer:
        """The part of the viewer that holds the members at this address."""
        if self.viewer.shared and self.address.level in (Level.COLLECTION, Level.MEMBER):
            return self.collection().part_of(self.viewer)
        return self.viewer

    def collection(self, work: Viewer | None = None) -> Collection:
        """The one that is addressed, or whose member is. A use case passes its `Work`."""
        collection = collection_named(work or self.viewer, self.address.collection)
        if collection is None:
            raise NothingHere
        return collection

    def member(self, collection: Collection, work: Viewer | None = None) -> Resource:
        member = collection.find(
            collection.part_of(work) if work else self.reader, self.address.member
        )
        if member is None:
            raise NothingHere
        return member

    def body(self, limit: int) -> bytes:
        too_large = TooLarge(f"The request is over the limit of {limit // 1024**2} MB.")
        declared, environ = self.http.headers.get("Content-Length", ""), self.http.META
        length = int(declared) if declared.isdecimal() else 0
        if length > limit:
            raise too_large
        # Django takes a chunked body, which has no length, for an empty one.
        is_chunked = not declared and environ.get("wsgi.input_terminated")
        stream: IO[bytes] | HttpRequest = environ["wsgi.input"] if is_chunked else self.http
        try:
            data = stream.read(limit + 1)
        except OSError:
            raise BadRequest("The body did not arrive whole.") from None
        if len(data) > limit:
            raise too_large
        if len(data) < length:
            raise BadRequest("The body did not arrive whole.")
        return data

    @cached_property
    def _xml_body(self) -> bytes:
        """The body is kept, since a read that a commit overtakes is answered again."""
        return self.body(markup.MAX_XML_BYTES)

    def xml(self, *roots: str) -> Element | None:
        """None for an empty body. If `roots` are given, the root must be one of them."""
        data = self._xml_body
        if not data.strip():
            return None
        root = markup.parse(data)
        if roots and root.tag not in roots:
            raise BadRequest(f"The body must be a {roots[0]} element.")
        return root


def _tags(header: str | None) -> frozenset[str] | None:
    """A proxy that compresses makes our tags weak, and some clients drop the quotes."""
    if header is None:
        return None
    bare = (tag.removeprefix("W/").strip('"') for tag in _TAG.findall(header))
    return frozenset(tag if tag == "*" else f'"{tag}"' for tag in bare)
