"""Suggestions while a title is typed, and the posters that come with them."""

from contextlib import suppress

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from lists_app import actions
from lists_app.films import FilmKind
from lists_app.tmdb import client, pictures
from lists_app.tmdb.filling import start_filling
from lists_app.tmdb.records import LAST_PAGE, FilmSuggestions, record_for, suggestions_for
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.fields import plain_text
from nexus_site.lib.outbound import OutboundError
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest

_SHORTEST_SEARCH, _LONGEST_SEARCH = 2, 200
_PAGE = forms.IntegerField(min_value=1, max_value=LAST_PAGE)


class SuggestedFilmForm(forms.Form):
    kind = forms.ChoiceField(choices=[(it, it) for it in (FilmKind.MOVIE, FilmKind.SHOW)])
    tmdb_id = forms.IntegerField(min_value=1, max_value=10**12 - 1)


@require_GET
def suggest(request: UserRequest, list_id: str) -> HttpResponse:
    """A page of TMDB's films and shows for what has been typed."""
    actions.list_to_change(request.viewer, list_id)
    text = " ".join(plain_text(request.GET.get("title", "")).split())[:_LONGEST_SEARCH]
    page, found, problem = 1, FilmSuggestions([], None), ""
    with suppress(forms.ValidationError):
        page = _PAGE.clean(request.GET.get("page"))
    if client.is_on() and len(text) >= _SHORTEST_SEARCH:
        try:
            found = suggestions_for(text.lower(), page)
        except (OutboundError, NotFound, InvalidInput) as refusal:
            problem = refusal.message
    context = {"list_id": list_id, "text": text, "page": page, "found": found, "problem": problem}
    return render(request, "lists/suggestions.html", context)


@require_POST
def add_suggested(request: UserRequest, list_id: str) -> HttpResponse:
    """Add a suggestion, with all that TMDB knows of it."""
    actions.list_to_change(request.viewer, list_id)
    form = SuggestedFilmForm(request.POST)
    if not form.is_valid():
        raise InvalidInput("Choose one of the suggestions.")
    film = record_for(FilmKind(form.cleaned_data["kind"]), form.cleaned_data["tmdb_id"])
    actions.add_item(request.viewer, list_id, **film.facts)
    return saved(request, f"Added “{film.full_title}”", undo=True)


@require_POST
def fill_in(request: UserRequest, list_id: str) -> HttpResponse:
    """Have the worker look up what was typed by hand."""
    actions.list_to_change(request.viewer, list_id)
    if not client.is_on():
        raise InvalidInput("This site does not look titles up.")
    start_filling(request.viewer, list_id)
    return saved(request, "Looking up the titles that have a year or an id")


@require_GET
def poster_picture(request: UserRequest, name: str) -> HttpResponse:
    """It is TMDB's, and says nothing about any list."""
    headers = {"Cache-Control": "private, max-age=604800"}
    return HttpResponse(pictures.picture(name), content_type="image/jpeg", headers=headers)
