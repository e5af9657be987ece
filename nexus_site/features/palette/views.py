"""The choices that the palette shows for what has been typed."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from nexus_site.core.viewer import Viewer
from nexus_site.features.palette.commands import commands_for, offers_for
from nexus_site.features.quick_add import QuickAddPreview, preview
from nexus_site.features.quick_add.actions import offered_types
from nexus_site.features.quick_add.edits import choices_for, completions
from nexus_site.reads.search import MAX_QUERY_LENGTH, Hit, Results, SearchQuery, recent, search
from nexus_site.reads.search.excerpts import marked
from nexus_site.web.request import UserRequest

_HITS = 10
_SIMILAR_HITS = 6
# Shorter words are mostly "to", "the" and "for", which make no two titles alike.
_TELLING_LENGTH = 4
_NO_CHOICES: dict[str, Any] = {
    "chip": "",
    "commands": (),
    "edits": (),
    "groups": (),
    "notice": "",
    "offers": (),
    "offers_all": False,
    "preview": None,
    "results": None,
    "understood": (),
}


@require_safe
def show_palette(request: UserRequest) -> HttpResponse:
    """Answer `q`. `type` is what Tab has chosen to create, and `chip` the one that is open."""
    text = request.GET.get("q", "")
    if not request.htmx:
        return redirect(f"{reverse('search')}?{urlencode({'q': text})}")
    return render(request, "palette/options.html", _NO_CHOICES | _choices(request, text))


def _choices(request: UserRequest, text: str) -> dict[str, Any]:
    if len(text) > MAX_QUERY_LENGTH:
        return {"notice": f"Use at most {MAX_QUERY_LENGTH} characters."}
    if not text.strip():
        hits = recent(request.viewer, _HITS)
        return {"groups": [("Recent", hits)]} if hits else {"commands": commands_for(request, "")}
    if text.lstrip().startswith(">"):
        commands = commands_for(request, text.lstrip()[1:])
        return {"commands": commands, "notice": "" if commands else "No command has that name."}
    viewer, type_name = request.viewer, request.GET.get("type") or None
    chip = request.GET.get("chip", "")
    if chip and (draft := preview(viewer, text, type_name)):
        edits = choices_for(viewer, text, draft.reading, chip)
        return _creating(request.viewer, text, draft) | {"chip": chip, "edits": edits}
    found = _searching(request, text, type_name)
    caret = len(text) - len(request.GET.get("after", ""))
    return found | {"edits": completions(viewer, text, caret, type_name)}


def _creating(viewer: Viewer, text: str, draft: QuickAddPreview) -> dict[str, Any]:
    return {
        "preview": draft,
        "creates_first": True,
        "next_type": _type_after(viewer, draft.type_name),
        "understood": marked(text, draft.spans),
    }


def _searching(request: UserRequest, text: str, type_name: str | None) -> dict[str, Any]:
    viewer = request.viewer
    query, commands = SearchQuery.parse(text, viewer.today), commands_for(request, text)
    is_filtered = bool(query.types or query.space or any(query.period))
    draft = None if is_filtered else preview(viewer, text, type_name)
    results = search(viewer, query, _HITS)
    is_wanted = bool(draft and (type_name or (draft.is_confident and not commands)))
    is_found = bool(results.hits) and not _is_guess(query, results)
    if draft and is_wanted and (results.near_spelling or not results.hits):
        results = _similar(viewer, draft)
    creates_first = is_wanted or not (commands or is_found)
    return {
        "text": text,
        "commands": commands,
        "results": results,
        "groups": _grouped(results.hits),
        "preview": draft,
        "creates_first": creates_first,
        "next_type": _type_after(viewer, draft.type_name) if draft else "",
        "understood": marked(text, draft.spans if draft and creates_first else ()),
        "notice": "" if draft or commands or results.hits else "Nothing found.",
        "offers": offers_for(viewer, text),
        "offers_all": bool(results.hits) and not is_wanted,
    }


def _is_guess(query: SearchQuery, results: Results) -> bool:
    """Whether the hits are for other words, as "milk" is to "silk". Enter must not open those.

    A lone word whose letters are only out of order is a slip of the fingers in a search.
    """
    if not results.near_spelling:
        return False
    first, *others = query.terms
    return bool(others) or sorted(first.casefold()) != sorted(results.near_spelling.casefold())


def _similar(viewer: Viewer, draft: QuickAddPreview) -> Results:
    """What shares a word of its title with the item that is about to be made."""
    words = tuple(word for word in draft.title.split() if len(word) >= _TELLING_LENGTH)
    return search(viewer, SearchQuery(terms=words, is_loose=True), _SIMILAR_HITS)


def _grouped(hits: Iterable[Hit]) -> list[tuple[str, list[Hit]]]:
    """The best hit's kind comes first."""
    groups: dict[str, list[Hit]] = {}
    for hit in hits:
        groups.setdefault(hit.heading, []).append(hit)
    return list(groups.items())


def _type_after(viewer: Viewer, type_name: str) -> str:
    names = offered_types(viewer, type_name)
    return names[(names.index(type_name) + 1) % len(names)]
