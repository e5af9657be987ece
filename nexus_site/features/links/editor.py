"""Tells the Markdown editor where the links in its text lead, so that it can draw their pills."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.utils.html import escape
from django.views.decorators.http import require_POST
from pydantic import Json

from nexus_site.core.entity import Value
from nexus_site.core.reference import Reference, Target
from nexus_site.core.targets import references_to
from nexus_site.core.viewer import Viewer
from nexus_site.features.links.offers import offered_references
from nexus_site.features.links.syntax import WikiLink
from nexus_site.features.links.titles import holders_of
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.markdown.links import without_escapes
from nexus_site.web.request import UserRequest

MAX_AT_ONCE = 50


class _Known(Value):
    # What each title already stands for in the text, as `MarkdownInput.know_links` gave it.
    pairs: Json[list[tuple[str, Target]]]


@require_POST
def link_targets(request: UserRequest) -> HttpResponse:
    """Answer for each `link` in order. It only reads, but a text's words stay out of addresses."""
    written = request.POST.getlist("link")
    if len(written) > MAX_AT_ONCE:
        raise InvalidInput(f"Ask about at most {MAX_AT_ONCE} links at once.")
    known = dict(_Known.checked(pairs=request.POST.get("known", "[]")).pairs)
    links = [WikiLink.parse(escape(without_escapes(text))) for text in written]
    titles = {link.name for link in links if not link.exact} - known.keys()
    scope = scope_asked_for(request) or request.viewer
    holders = {name: all_[0] for name, all_ in holders_of(scope, titles).items() if all_}
    targets = [link.exact or known.get(link.name) or holders.get(link.name) for link in links]
    found = references_to(request.viewer, filter(None, targets))
    found |= offered_references(request.viewer, (it for it in targets if it and it not in found))
    return JsonResponse({"targets": [_pill(found.get(it) if it else None) for it in targets]})


def scope_asked_for(request: UserRequest) -> Viewer | None:
    """Where titles in the editor's text are looked for. None if it may yet be saved anywhere."""
    viewer, place = request.viewer, request.GET.get("in")
    if viewer.is_member_of(place):
        return viewer.within(place)
    return viewer if place == "own" or not viewer.shared else None


def _pill(reference: Reference | None) -> dict[str, Any] | None:
    names = ("title", "url", "color", "icon")
    return {name: getattr(reference, name) for name in names} if reference else None
