"""The dialog that proposes evenings, and the answer on Today."""

from datetime import UTC, datetime

from django import forms
from django.http import HttpResponse
from django.views.decorators.http import require_http_methods, require_POST

from lists_app.actions import shown_item
from lists_app.evenings import actions, times
from lists_app.kinds import page_url
from nexus_site.features.availability.common_times import companions_of
from nexus_site.lib.errors import InvalidInput
from nexus_site.web import formats
from nexus_site.web.forms import Form, cleaned
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest


class EveningForm(Form):
    minutes = forms.IntegerField(required=False, min_value=5, max_value=times.LONGEST_MINUTES)
    start = forms.IntegerField(required=False, min_value=0, max_value=2**32)


@require_http_methods(["GET", "POST"])
def find_evening(request: UserRequest, list_id: str, list_item_id: str) -> HttpResponse:
    """Propose times when everyone who is ticked is free, and make the event for the chosen one."""
    viewer, sent = request.viewer, request.POST if request.method == "POST" else request.GET
    found, item = shown_item(viewer, list_id, list_item_id)
    asked, companions = cleaned(EveningForm(sent)), companions_of(viewer)
    space_id, problem = found.item.shared_space_id, ""
    # At first, those who curate the list together are ticked.
    ids = [it.id for it in companions.values() if space_id in it.space_ids]
    ids = sent.getlist("with") if "minutes" in sent else ids
    people = [each for each in companions.values() if each.id in ids]
    minutes = asked["minutes"] or times.minutes_for(item)
    if request.method == "POST" and asked["start"]:
        start = datetime.fromtimestamp(asked["start"], UTC)
        try:
            actions.book_evening(viewer, list_id, item.id, start, ids, minutes)
        except InvalidInput as refusal:
            problem = refusal.message
        else:
            return saved(request, f"In the calendar: {formats.when(start, viewer)}", undo=True)
    context = {
        "item": item,
        "companions": sorted(companions.values(), key=lambda each: each.username),
        "people": people,
        "minutes": minutes,
        "evenings": times.free_evenings(viewer, people, minutes),
        "calendar": actions.calendar_for(viewer, people, space_id),
        "problem": problem,
    }
    return render_dialog(request, "lists/evening.html", context, behind=page_url(list_id))


@require_POST
def answer(request: UserRequest, screening_id: str) -> HttpResponse:
    """Say whether the title was watched. Either way the question is not asked again."""
    was_watched = "was_watched" in request.POST
    actions.answer(request.viewer, screening_id, was_watched=was_watched)
    return saved(request, "Marked as watched" if was_watched else "It stays unseen", undo=True)
