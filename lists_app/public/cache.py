"""Keeps what visitors are sent, for as long as the rows that allowed it stay as they were.

A request reads those rows in one call. They include the head of the list's partition, so any
edit, and above all going private, holds from the next request in every process.
"""

import gzip
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from threading import Lock
from typing import NamedTuple

from cachetools import TTLCache
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.urls import ResolverMatch
from isal import igzip

from lists_app.models import MAX_ITEMS, CuratedList
from lists_app.reading import PAGE_SIZE
from nexus_site.core.connection import table
from nexus_site.core.keys import head_key, user_key
from nexus_site.core.repository import is_possible_id
from nexus_site.features.community import keys
from nexus_site.features.community.showing import Shown, shown
from nexus_site.features.community.site_rules import SiteRules
from nexus_site.lib.errors import NotFound
from nexus_site.store import Item, Key

# A count of likes that is spread over many rows is this old at most.
KEPT_SECONDS = 10


class PublicBody(NamedTuple):
    content: bytes
    content_type: str


Drawing = Callable[[Shown[CuratedList], SiteRules], PublicBody]


@dataclass(frozen=True)
class _Kept:
    # For the request's line in the log.
    route: ResolverMatch | None
    watched: list[Key]
    rows: Mapping[Key, Item]
    # Text is kept compressed.
    content: bytes
    is_compressed: bool
    headers: dict[str, str]


_kept: TTLCache[Hashable, _Kept] = TTLCache(
    4_000_000, KEPT_SECONDS, getsizeof=lambda kept: len(kept.content) + 10_000
)
_lock = Lock()


def public_response(
    request: HttpRequest,
    list_id: str,
    draw: Drawing,
) -> HttpResponse:
    """Raises `NotFound` unless anyone may see the list."""
    if response := kept_response(request):
        return response
    kept = _drawn(request, list_id, draw)
    with _lock:
        _kept[_address(request)] = kept
    return _response(request, kept)


def kept_response(request: HttpRequest) -> HttpResponse | None:
    """What a visitor was last sent from this address, if it still holds."""
    with _lock:
        kept = _kept.get(_address(request))
    if kept is None or table().batch_get(kept.watched) != kept.rows:
        return None
    request.resolver_match = kept.route
    return _response(request, kept)


def page_number(request: HttpRequest) -> int:
    text = request.GET.get("page", "") if request.META.get("QUERY_STRING") else ""
    number = int(text) if text.isdecimal() and len(text) < 10 else 1
    return min(max(number, 1), MAX_ITEMS // PAGE_SIZE + 1)


def _address(request: HttpRequest) -> Hashable:
    """Links in an answer can rest on the Host header, which is the sender's word alone.

    A host that is not allowed is refused here.
    """
    page = page_number(request) if request.path.endswith("/") else 1
    host = request.get_host()
    return settings.NEXUS_URL or (request.scheme, host), request.path, page


def _response(request: HttpRequest, kept: _Kept) -> HttpResponse:
    if request.META.get("HTTP_IF_NONE_MATCH") == kept.headers["ETag"]:
        return HttpResponseNotModified(headers=kept.headers)
    content, headers = kept.content, kept.headers
    if kept.is_compressed and "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
        headers = headers | {"Content-Encoding": "gzip"}
    elif kept.is_compressed:
        content = gzip.decompress(content)
    return HttpResponse(content, headers=headers | {"Content-Length": str(len(content))})


def _drawn(request: HttpRequest, list_id: str, draw: Drawing) -> _Kept:
    """The rows are read first, so a change that comes during the drawing outdates it."""
    place = table().get(keys.place_key(list_id)) if is_possible_id(list_id) else None
    if not (place and place["partitionKey"]):
        raise NotFound
    watched = [
        *(keys.place_key(list_id), keys.hidden_key(list_id), keys.count_key(list_id)),
        *(keys.SITE_RULES, head_key(place["partitionKey"]), user_key(place["ownerId"])),
    ]
    rows = table().batch_get(watched)
    if rows.get(keys.place_key(list_id)) != place:
        return _drawn(request, list_id, draw)
    rules = SiteRules.model_validate(rows.get(keys.SITE_RULES, {}))
    content, content_type = draw(shown(None, CuratedList.TYPE, list_id), rules)
    headers = {
        "Content-Type": content_type,
        # A browser or a proxy must ask each time, or it would outlast going private.
        "Cache-Control": "private, no-cache",
        "ETag": f'W/"{sha256(content).hexdigest()[:32]}"',
        "Vary": "Accept-Encoding, Cookie",
        "X-Robots-Tag": "nofollow" if rules.is_open_to_search_engines else "noindex, nofollow",
    }
    is_text = not content_type.startswith("image/")
    stored = igzip.compress(content, 2, mtime=0) if is_text else content
    return _Kept(request.resolver_match, watched, rows, stored, is_text, headers)
