"""If-Match and If-None-Match (RFC 9110, 13.1)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from nexus_site.dav.errors import PreconditionFailed

_TAG = re.compile(r'(?:W/)?"[^"]*"|[^\s,]+')


@dataclass(frozen=True)
class Precondition:
    """Each is None when its header is absent."""

    match: frozenset[str] | None = None
    none_match: frozenset[str] | None = None

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> Self:
        return cls(_tags(headers.get("If-Match")), _tags(headers.get("If-None-Match")))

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


def _tags(header: str | None) -> frozenset[str] | None:
    """A proxy that compresses makes our tags weak, and some clients drop the quotes."""
    if header is None:
        return None
    bare = (tag.removeprefix("W/").strip('"') for tag in _TAG.findall(header))
    return frozenset(tag if tag == "*" else f'"{tag}"' for tag in bare)
