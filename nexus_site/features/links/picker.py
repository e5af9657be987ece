"""Suggestions for a link that is being typed, and the picker that links without text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe
from pydantic import ValidationError

from nexus_site.core.kinds import kind_named
from nexus_site.core.reference import Reference, Target
from nexus_site.core.targets import linkable_at, reference_to
from nexus_site.core.viewer import Viewer
from nexus_site.features.links.actions import add_link
from nexus_site.features.links.editor import scope_asked_for
from nexus_site.features.links.offers import offered_references, with_offers
from nexus_site.features.links.syntax import link_text, shortest_link_texts
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.fields import MAX_TITLE_LENGTH, plain_text
from nexus_site.reads.catalogue import fold_title
from nexus_site.reads.search import suggest
from nexus_site.web import formats
from nexus_site.web.fields import DateInput, DayField
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.reversing import address_about, item_named_in
from nexus_site.web.shared_look import require_editor

SUGGESTIONS = 7
PICKER_ROWS = 20


@require_safe
def suggest_links(request: UserRequest) -> HttpResponse:
    """List what `[[` and the letters after it may mean. The last option is a new title."""
    query = _query(request)
    found = told_apart(request.viewer, _matching(request.viewer, query, SUGGESTIONS))
    is_taken = any(each.title.casefold() == query.casefold() for each in found)
    # A bare title would be taken for the user's own words if the text were then saved as shared.
    scope = scope_asked_for(request)
    texts = shortest_link_texts(scope, found) if scope else list(map(link_text, found))
    context = {
        "options": [
            (each, text, fold_title(each.title), text if "^" in text else link_text(each))
            for each, text in zip(found, texts, strict=True)
        ],
        "new_title": "" if is_taken else query,
    }
    return render(request, "links/suggestions.html", context)


@require_http_methods(["GET", "POST"])
def pick_link(request: UserRequest) -> HttpResponse:
    """Link the item that the address names to another. A series asks a second question."""
    viewer, query = request.viewer, _query(request)
    source = item_named_in(viewer, request.GET)
    require_editor(viewer, linkable_at(viewer, source.target).entity)
    context = {"address": address_about("pick-link", source.target), "query": query}
    if request.method == "GET":
        listed = context | {"found": _candidates(viewer, source, query)}
        if request.htmx.target == "link-choices":
            return render(request, "links/picker_choices.html", listed)
        return render_dialog(request, "links/picker.html", listed, behind="/")
    chosen = _chosen(request, source)
    if "is_final" not in request.POST and (found := _occurrences(viewer, chosen, viewer.today)):
        url = address_about("pick-occurrence", chosen.target)
        asked = context | {"series": chosen, "found": found, "occurrences_url": url}
        asked["day_box"] = DateInput().render("day", viewer.today)
        return render_dialog(request, "links/picker_series.html", asked, behind="/")
    add_link(viewer, source.target, chosen.target)
    return saved(request, f"Linked to “{chosen.title}”", undo=True)


@require_safe
def list_occurrences(request: UserRequest) -> HttpResponse:
    """List a series' occurrences from a day on, or from today while the day is half typed."""
    try:
        day = DayField().clean(DateInput().value_from_datadict(request.GET, {}, "day"))
    except forms.ValidationError:
        day = request.viewer.today
    found = _occurrences(request.viewer, item_named_in(request.viewer, request.GET), day)
    return render(request, "links/picker_choices.html", {"found": found})


def _query(request: UserRequest) -> str:
    typed = request.POST.get("q") or request.GET.get("q", "")
    return plain_text(typed[:MAX_TITLE_LENGTH]).strip()


def _matching(viewer: Viewer, query: str, limit: int) -> list[Reference]:
    return with_offers(viewer, suggest(viewer, query, limit), query, limit)


def _candidates(viewer: Viewer, source: Reference, query: str) -> list[Reference]:
    found = _matching(viewer, query, PICKER_ROWS)
    return told_apart(viewer, [each for each in found if each.id != source.id])


def _chosen(request: UserRequest, source: Reference) -> Reference:
    """The row that was pressed or, after Enter in the search box, the first match."""
    if "target" not in request.POST:
        if found := _candidates(request.viewer, source, _query(request)):
            return found[0]
        raise InvalidInput("No title matches.")
    try:
        target = Target.model_validate_json(request.POST["target"])
    except ValidationError:
        raise InvalidInput("Choose an item from the list.") from None
    offered = offered_references(request.viewer, [target]).get(target)
    if (chosen := offered or reference_to(request.viewer, target)) is None:
        raise NotFound("That item has been deleted.")
    return chosen


def _occurrences(viewer: Viewer, series: Reference, day: date) -> list[Reference]:
    kind = kind_named(series.type)
    if series.recurrence_id or not kind.series:
        return []
    entity = kind.repository.get(viewer, series.id)
    return kind.series.occurrences_from(viewer, entity, day, PICKER_ROWS)


def told_apart(viewer: Viewer, references: Sequence[Reference]) -> list[Reference]:
    """Each detail names the kind. Twins add when they were made, and then a number."""
    described = [_with_kind(reference) for reference in references]
    twins = _twins(described)
    described = [_dated(viewer, each) if _look(each) in twins else each for each in described]
    twins = _twins(described)
    seen: Counter[tuple[str, str]] = Counter()
    for index, each in sorted(enumerate(described), key=lambda pair: pair[1].id):
        if (look := _look(each)) in twins:
            seen[look] += 1
            described[index] = replace(each, detail=f"{each.detail} ({seen[look]})")
    return described


def _look(reference: Reference) -> tuple[str, str]:
    return reference.title.casefold(), reference.detail


def _twins(references: Sequence[Reference]) -> set[tuple[str, str]]:
    return {look for look, uses in Counter(map(_look, references)).items() if uses > 1}


def _with_kind(reference: Reference) -> Reference:
    kind = reference.type.capitalize()
    if kind.lower() in reference.detail.lower():
        return reference
    return replace(reference, detail=f"{kind} · {reference.detail}")


def _dated(viewer: Viewer, reference: Reference) -> Reference:
    entity = kind_named(reference.type).repository.find(viewer, reference.id)
    if entity is None:
        return reference
    created = formats.when(entity.created_at, viewer)
    return replace(reference, detail=f"{reference.detail} · Created: {created}")
