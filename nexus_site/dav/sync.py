"""Sync tokens (RFC 6578), and what has changed in a collection since one was given."""

import re
from collections.abc import Iterable
from hashlib import sha256
from itertools import takewhile
from typing import NamedTuple

from nexus_site.core.log import changes_since, is_in_log
from nexus_site.core.revision import Position
from nexus_site.core.viewer import Viewer
from nexus_site.dav.collections import Collection
from nexus_site.dav.errors import StaleToken
from nexus_site.dav.resources import Resource
from nexus_site.reads.index_reads import wait_until_visible

_SCHEME = "urn:nexus:sync:"
_PLACE = r"([0-9]{1,12})(?:-([0-9a-f]{8}))?"
_PROGRESS = re.compile(rf"{_PLACE}(?::([0-9]{{1,12}}|all):([0-9a-f]{{32}}))?")


class SyncCursor(NamedTuple):
    """A cut-off answer is continued by name, since one commit can hold more than one page."""

    # What the client will have caught up with, once it has every page.
    position: Position
    # None in a first sync, which lists every member.
    since: int | None
    # The `_rank` of the last name that was sent, if the answer was cut off.
    cursor: str = ""


class Delta(NamedTuple):
    members: Iterable[Resource]
    # The names of those that have gone.
    gone: list[str]
    token: str
    is_cut_off: bool


def current_token(viewer: Viewer, collection: Collection) -> str:
    """Needs no read: the marks came with the sign-in."""
    return _token(viewer, collection, _head(viewer, collection))


def delta_since(viewer: Viewer, collection: Collection, token: str, limit: int | None) -> Delta:
    progress = _progress(viewer, collection, token)
    token = _token(viewer, collection, progress.position)
    if progress.since is None:
        wait_until_visible(viewer)
        if not (limit or progress.cursor):
            return Delta(collection.members(viewer), [], token, is_cut_off=False)
        found = {member.name: member for member in collection.members(viewer)}
        names = _following(found, progress.cursor)
    else:
        names = _following(_touched(viewer, collection, progress.since), progress.cursor)
        found = collection.find_many(viewer, names[:limit])
    page = names[:limit]
    if is_cut_off := len(page) < len(names):
        token += f":{'all' if progress.since is None else progress.since}:{_rank(page[-1])}"
    gone = [name for name in page if name not in found]
    return Delta([found[name] for name in page if name in found], gone, token, is_cut_off)


def _token(viewer: Viewer, collection: Collection, position: Position) -> str:
    tag = position.tag and f"-{position.tag}"
    return f"{_prefix(viewer, collection)}{position.revision}{tag}"


def _progress(viewer: Viewer, collection: Collection, token: str) -> SyncCursor:
    head, prefix = _head(viewer, collection), _prefix(viewer, collection)
    if not token:
        return SyncCursor(head, None)
    match = _PROGRESS.fullmatch(token, len(prefix)) if token.startswith(prefix) else None
    if match is None:
        raise StaleToken
    revision, tag, since, cursor = match.groups("")
    given = Position(int(revision), tag)
    if given != head and (given.revision >= head.revision or not is_in_log(viewer, given)):
        raise StaleToken
    if cursor:
        return SyncCursor(given, None if since == "all" else int(since), cursor)
    return SyncCursor(head, given.revision)


def _touched(viewer: Viewer, collection: Collection, since: int) -> set[str]:
    head = _head(viewer, collection).revision
    if since >= head:
        return set()
    changes = list(takewhile(lambda change: change.revision <= head, changes_since(viewer, since)))
    wait_until_visible(viewer)
    return {
        name
        for format_ in collection.formats
        for name in format_.touched(viewer, collection, changes)
    }


def _following(names: Iterable[str], cursor: str) -> list[str]:
    ranked = sorted((_rank(name), name) for name in names)
    return [name for rank, name in ranked if rank > cursor]


def _head(viewer: Viewer, collection: Collection) -> Position:
    return viewer.revision.position(
        name for format_ in collection.formats for name in format_.types
    )


def _prefix(viewer: Viewer, collection: Collection) -> str:
    scope = f"{viewer.revision.epoch} {collection.id} {collection.stamp}"
    return f"{_SCHEME}{_rank(scope)[:16]}:"


def _rank(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:32]
