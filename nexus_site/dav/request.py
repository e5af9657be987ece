"""A signed-in request, with what it is addressed to."""

from dataclasses import dataclass
from functools import cached_property
from typing import IO
from xml.etree.ElementTree import Element

from django.http import HttpRequest

from nexus_site.accounts.user import User
from nexus_site.core.viewer import Viewer
from nexus_site.dav import markup
from nexus_site.dav.addresses import Address, NothingHere
from nexus_site.dav.collections import Collection, collection_named
from nexus_site.dav.errors import BadRequest
from nexus_site.dav.preconditions import Precondition
from nexus_site.dav.resources import Resource
from nexus_site.lib.errors import TooLarge


@dataclass(frozen=True)
class DavRequest:
    http: HttpRequest
    user: User
    viewer: Viewer
    address: Address

    @property
    def href(self) -> str:
        return self.address.href(self.user)

    @property
    def precondition(self) -> Precondition:
        return Precondition.of(self.http.headers)

    def collection(self, work: Viewer | None = None) -> Collection:
        """The one that is addressed, or whose member is. A use case passes its `Work`."""
        collection = collection_named(work or self.viewer, self.address.collection)
        if collection is None:
            raise NothingHere
        return collection

    def member(self, collection: Collection, work: Viewer | None = None) -> Resource:
        member = collection.find(work or self.viewer, self.address.member)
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
        """Kept, since a read that a commit overtakes is answered again."""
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
