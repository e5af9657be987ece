"""Saves a drag or a resize. For an occurrence of a series, it first asks how far that reaches."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from calendar_app.actions.scopes import Scope, edit_in_scope
from calendar_app.actions.whole_series import existing_event
from calendar_app.event import Event
from calendar_app.forms.moves import MoveForm
from calendar_app.views.event_words import when_words
from calendar_app.views.subject import subject_of
from calendar_app.views.week import week_url
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment, local_date
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest


@require_POST
def move_event(request: UserRequest, event_id: str) -> HttpResponse:
    """Give an event, or the occurrence at `?occurrence=`, a new `start` and `end`."""
    viewer = request.viewer
    event, series, recurrence_id = subject = subject_of(request, event_id)
    form = MoveForm(request.POST)
    if not form.is_valid():
        raise InvalidInput(str(next(iter(form.errors.values()))[0]))
    version, scope = form.cleaned_data["version"], form.cleaned_data["scope"]
    # The version is that of the series in the address, which may have been split since.
    existing_event(viewer, event_id, version)
    times = form.times_for(event, viewer.zone)
    verb = "resize" if _keeps_an_edge(event, **times) else "move"
    if subject.is_one_of_many and not scope:
        return _ask_for_scope(request, form, event.model_copy(update=times), verb)
    moved = edit_in_scope(viewer, series.id, recurrence_id, scope or Scope.ALL, version, **times)
    response = saved(request, f"Event {verb}d", undo=True)
    # With this, the page can move it again before it has been redrawn.
    return trigger_client_event(response, "nexus:moved", {"version": moved.version})


def _keeps_an_edge(event: Event, start_utc: Moment, end_utc: Moment) -> bool:
    return start_utc == event.start_utc or end_utc == event.end_utc


def _ask_for_scope(request: UserRequest, form: MoveForm, moved: Event, verb: str) -> HttpResponse:
    viewer = request.viewer
    context = {"form": form, "event": moved, "verb": verb, "when": when_words(moved, viewer)}
    behind = week_url(local_date(moved.start_utc, viewer.zone))
    return render_dialog(request, "calendar/move_scope.html", context, behind=behind)
