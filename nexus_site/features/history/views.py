"""The History section of a panel, the whole of a history, and an earlier version."""

from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_http_methods, require_safe

from nexus_site.core.entity import Entity
from nexus_site.core.history_words import HistoryEntry
from nexus_site.core.kinds import kind_of
from nexus_site.core.viewer import Viewer
from nexus_site.features.history.difference import difference
from nexus_site.features.history.entries import history_of, item_with_history
from nexus_site.features.history.versions import earlier_version, restore_version
from nexus_site.lib.errors import InvalidInput
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.panel_sections import PanelItem
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import LONG_PAGE_SIZE, Extent

LINES_IN_A_PANEL = 5


class HistoryRow(NamedTuple):
    entry: HistoryEntry
    words: str
    compare_url: str


class RestoreForm(forms.Form):
    version = forms.IntegerField()


def section_context(viewer: Viewer, item: PanelItem) -> Mapping[str, Any]:
    return _lines(viewer, item.entity, LINES_IN_A_PANEL)


@require_safe
def whole_history(request: UserRequest, type_name: str, entity_id: str) -> HttpResponse:
    """All that has happened to an item."""
    entity = item_with_history(request.viewer, type_name, entity_id)
    extent = Extent.of(request, "show", LONG_PAGE_SIZE)
    context = _lines(request.viewer, entity, extent.end) | {"extent": extent}
    return _dialog(request, entity, "history/whole.html", context)


@require_http_methods(["GET", "POST"])
def compare_version(
    request: UserRequest, type_name: str, entity_id: str, revision: int
) -> HttpResponse:
    """Show what has changed since an earlier version, and restore it."""
    entity = item_with_history(request.viewer, type_name, entity_id)
    earlier = earlier_version(request.viewer, entity, revision)
    if request.method == "POST":
        form = RestoreForm(request.POST)
        if not form.is_valid():
            raise InvalidInput("Open the comparison again, and restore from there.")
        restore_version(request.viewer, entity, revision, form.cleaned_data["version"])
        return saved(request, "Earlier version restored", undo=True)
    differences = [
        (label, stretches)
        for name, label in kind_of(entity).history.compared_fields.items()
        if (stretches := difference(getattr(earlier, name), getattr(entity, name)))
    ]
    context = {"entity": entity, "earlier": earlier, "differences": differences}
    return _dialog(request, entity, "history/compare.html", context)


def _lines(viewer: Viewer, entity: Entity, count: int) -> dict[str, Any]:
    entries = list(islice(history_of(viewer, entity), count + 1))
    return {
        "lines": [_line(entity, entry) for entry in entries[:count]],
        "has_more": len(entries) > count,
        "history_url": reverse("history", args=[entity.TYPE.lower(), entity.id]),
    }


def _line(entity: Entity, entry: HistoryEntry) -> HistoryRow:
    phrase, revision = entry.phrase, entry.revision
    stressed = [format_html("<b>{}</b>", value) for value in phrase.values]
    words = format_html(phrase.pattern, *stressed) if stressed else phrase.pattern
    url = reverse("version", args=[entity.TYPE.lower(), entity.id, revision]) if revision else ""
    return HistoryRow(entry, words, url)


def _dialog(
    request: UserRequest, entity: Entity, template: str, context: Mapping[str, Any]
) -> HttpResponse:
    behind = kind_of(entity).page_behind(request.viewer, entity) or "/"
    return render_dialog(request, template, context, behind=behind)
