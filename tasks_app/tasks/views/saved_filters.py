"""Saving, renaming, changing and deleting a filter. The query string holds the page's own."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from nexus_site.core.items import delete_item, edit_item
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.features.pins.actions import pin_item, unpin_item
from nexus_site.features.pins.pin import pins
from nexus_site.web.fields import Switch
from nexus_site.web.forms import Form
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest
from tasks_app.models.saved_filter import SavedFilter
from tasks_app.repositories.saved_filters import saved_filters
from tasks_app.tasks.board.filters import BoardUrl
from tasks_app.tasks.board.saved import create_filter, fields_of, filter_kind, filter_url


class SavedFilterForm(Form):
    title = forms.CharField(
        label="Name", widget=forms.TextInput({"autofocus": True, "autocomplete": "off"})
    )
    is_pinned = forms.BooleanField(label="Pin to the sidebar", required=False, widget=Switch())


@require_http_methods(["GET", "POST"])
def new_filter(request: UserRequest) -> HttpResponse:
    """Name the filter that is on."""
    form = SavedFilterForm(request.POST or None, initial={"is_pinned": True})
    if form.is_valid():
        with form.catching_refusals():
            made = _save(request.viewer, None, **form.cleaned_data, **_shown(request))
            return saved(request, "Filter saved", undo=True, page=filter_url(made))
    context = {"form": form, "saved": None}
    return render_dialog(request, "tasks/saved_filter.html", context, behind=reverse("tasks:board"))


@require_http_methods(["GET", "POST"])
def edit_filter(request: UserRequest, filter_id: str) -> HttpResponse:
    """Rename a filter, and pin or unpin it."""
    stored = saved_filters.get(request.viewer, filter_id)
    initial = {"title": stored.title, "is_pinned": pins.holds(request.viewer, filter_id)}
    form = SavedFilterForm(request.POST or None, initial=initial)
    if form.is_valid():
        with form.catching_refusals():
            _save(request.viewer, filter_id, **form.cleaned_data)
            return saved(request, "Filter saved", undo=True)
    context = {"form": form, "saved": stored}
    return render_dialog(request, "tasks/saved_filter.html", context, behind=filter_url(stored))


@require_POST
def update_filter(request: UserRequest, filter_id: str) -> HttpResponse:
    """Make a filter show what the page now does."""
    edit_item(request.viewer, filter_kind, filter_id, None, **_shown(request))
    return saved(request, "Filter saved", undo=True)


@require_POST
def delete_filter(request: UserRequest, filter_id: str) -> HttpResponse:
    """Delete a filter. Undo takes the place of a question."""
    delete_item(request.viewer, filter_kind, filter_id)
    return saved(request, "Filter deleted", undo=True)


def _shown(request: UserRequest) -> dict[str, Any]:
    return fields_of(BoardUrl.of(request), is_list=request.GET.get("view") == "list")


@use_case
def _save(work: Work, /, filter_id: str | None, is_pinned: bool, **fields: Any) -> SavedFilter:
    if filter_id:
        stored = edit_item(work, filter_kind, filter_id, None, **fields)
    else:
        stored = create_filter(work, **fields)
    if is_pinned:
        pin_item(work, stored.TYPE, stored.id)
    else:
        unpin_item(work, stored.id)
    return stored
