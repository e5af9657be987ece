"""The page with all the results."""

import re
from collections import Counter
from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_safe
from markupsafe import escape

from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.reads.catalogue import fold_title
from nexus_site.reads.catalogue.texts import searchable_kinds
from nexus_site.reads.search import MAX_QUERY_LENGTH, Results, SearchQuery
from nexus_site.reads.search.results import Hit
from nexus_site.reads.search.sources import search_everywhere
from nexus_site.reads.spaces import spaces, spaces_titled
from nexus_site.web.pages import render_page
from nexus_site.web.rendering import icon
from nexus_site.web.request import UserRequest
from nexus_site.web.shared_look import shared_mark

PAGE_SIZE = 30
_SPACE_FILTER = re.compile(r'(?<!\S)space:(?:"[^"]+"|\S+) *', re.IGNORECASE)


@require_safe
def show_results(request: UserRequest) -> HttpResponse:
    viewer, text, page = request.viewer, request.GET.get("q", ""), page_number(request)
    query, offset = SearchQuery.parse(text, viewer.today), (page - 1) * PAGE_SIZE
    is_too_long = len(text) > MAX_QUERY_LENGTH
    results = Results([]) if is_too_long else search_everywhere(viewer, query, PAGE_SIZE, offset)
    context = {
        "text": text,
        "query": query,
        "results": results,
        "hits": [printed_hit(hit) for hit in results.hits],
        "is_too_long": is_too_long,
        "max_length": MAX_QUERY_LENGTH,
        "page": page,
        "type_chips": _type_chips(viewer, text, query),
        "space_chips": _space_chips(viewer, text, query),
    }
    return render_page(request, "search/page.html", context)


def printed_hit(hit: Hit) -> dict[str, Any]:
    reference = hit.reference
    return {
        "id": reference.id,
        "url": reference.url,
        "color": reference.color,
        "icon": icon(reference.icon),
        "detail": reference.detail,
        "mark": shared_mark(reference.shared_space_id),
        "title": hit.title,
        "excerpt": hit.excerpt,
        "page_url": hit.page_url,
        "place": hit.place,
        "opens": hit.opens,
    }


def page_number(request: UserRequest) -> int:
    page = request.GET.get("page", "")
    return max(1, int(page)) if page.isdecimal() and len(page) < 7 else 1


def _type_chips(viewer: Viewer, text: str, query: SearchQuery) -> list[tuple[str, str, bool]]:
    """A label, the query that it leads to, and whether that is this one."""
    rest = " ".join(word for word in text.split() if not word.lower().startswith("type:"))
    chips = [
        (kind.plural, f"{rest} type:{kind.type.lower()}".strip(), kind.type in query.types)
        for kind in searchable_kinds()
        if (kind.is_main or viewer.count(kind.type)) and kind.search and not kind.search.whole_type
    ]
    return [("All", rest, not query.types), *chips]


def _space_chips(viewer: Viewer, text: str, query: SearchQuery) -> list[tuple[str, str, bool]]:
    rest, chosen = _SPACE_FILTER.sub("", text).strip(), spaces_titled(viewer, query.space)
    every = spaces.by_title(viewer)
    uses = Counter(fold_title(space.title) for space in every)

    def chip(space: Space) -> tuple[str, str, bool]:
        is_unique = uses[fold_title(space.title)] == 1
        narrowing = space.search_filter if is_unique else f"space:{space.id}"
        label = escape(space.title) + shared_mark(space.shared_space_id, viewer)
        return label, f"{rest} {narrowing}".strip(), space in chosen

    return [("Any space", rest, not query.space), *map(chip, every)] if every else []
