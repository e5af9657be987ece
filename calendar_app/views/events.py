"""One event, series or occurrence, in the panel beside its week.

`?occurrence=` narrows an address from a whole series to one occurrence, and `&scope=` says
how far a change to that occurrence reaches.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.http import HttpResponse
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import trigger_client_event

from calendar_app.actions import scopes
from calendar_app.actions.calendars import (
    calendars_to_show,
    default_among,
    default_in_space,
    writable_among,
)
from calendar_app.actions.events import create_event
from calendar_app.actions.lookup import Located, locate
from calendar_app.actions.scopes import EditScope, edit_in_scope
from calendar_app.actions.whole_series import existing_event
from calendar_app.event import Event, EventStatus
from calendar_app.forms.alarms import alarm_words
from calendar_app.forms.events import (
    EditEventForm,
    EventForm,
    MoveEventForm,
    OwnAlarmsForm,
    times_from,
)
from calendar_app.forms.guests import GuestsField
from calendar_app.kinds.timeline import event_url
from calendar_app.meetings import meeting_link, web_page
from calendar_app.repositories import calendars
from calendar_app.user_calendar import Calendar
from calendar_app.views.event_words import own_zone_times, repeat_words, when_words
from calendar_app.views.guest_words import (
    ANSWER_CHOICES,
    can_choose_guests,
    is_anothers_meeting,
    meeting_panel,
)
from calendar_app.views.week import week_url
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.moments import Moment, format_moment, local_date, parse_moment, wall_clock
from nexus_site.web.pages import Context, render_dialog, render_panel, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.shared_look import require_editor

SCOPE_NAMES = {
    EditScope.THIS: "This occurrence",
    EditScope.FOLLOWING: "This and the following",
    EditScope.ALL: "All occurrences",
}


class RequestedEvent(NamedTuple):
    """What an address names: `event` is the occurrence if there is one, and else the series."""

    event: Event
    series: Event
    recurrence_id: Moment | None

    @property
    def url(self) -> str:
        occurrence = format_moment(self.recurrence_id) if self.recurrence_id else None
        return event_url(self.series.id, occurrence)

    @property
    def query(self) -> str:
        return self.url.removeprefix(event_url(self.series.id))

    @property
    def is_one_of_many(self) -> bool:
        return self.series.is_master and self.recurrence_id is not None

    def week_url(self, viewer: Viewer) -> str:
        """A series can have begun years ago, so it is shown beside this week."""
        event = self.event
        return week_url(
            viewer.today if event.is_master else local_date(event.start_utc, viewer.zone)
        )


@require_safe
def read_event(request: UserRequest, event_id: str) -> HttpResponse:
    """Show an event. This is its permanent address."""
    return _reading(request, requested_event(request, event_id))


@require_http_methods(["GET", "POST"])
def new_event(request: UserRequest) -> HttpResponse:
    """Create an event, from `?start=` to `?end=` (exclusive), or else at the next whole hour.

    It joins any `?space=`, so that the view which is filtered by that one shows it.
    """
    viewer, choices = request.viewer, _writable_calendars(request.viewer)
    start = moment_in(request, "start") or _next_hour(viewer)
    alarm, space_id = viewer.preferences.default_alarm_minutes, request.GET.get("space") or None
    default = default_in_space(viewer, space_id) or default_among(viewer, choices)
    initial = times_from(start, moment_in(request, "end"), viewer.preferences) | {
        "calendar_id": default.id if default else None,
        "reminder_minutes": () if alarm is None else (alarm,),
        "status": EventStatus.CONFIRMED,
        "is_transparent": False,
    }
    form = EventForm(request.POST or None, viewer, choices, initial=initial)
    if form.is_valid():
        with form.catching_refusals():
            event = create_event(viewer, **form.event_fields, space_id=space_id)
            return saved(
                request, "Event created", undo=True, panel=url_of_event(event), about=event
            )
    behind = week_url(local_date(start, viewer.zone))
    return render_panel(request, "calendar/event_form.html", {"form": form}, behind=behind)


@require_http_methods(["GET", "POST"])
def edit_event(request: UserRequest, event_id: str) -> HttpResponse:
    """Change an event, or some occurrences of a series."""
    viewer = request.viewer
    event, series, recurrence_id = subject = requested_event(request, event_id)
    if request.method == "GET" and calendars.get(viewer, series.calendar_id).is_read_only:
        return _reading(request, subject)
    require_editor(viewer, series)
    scope = _scope(request, subject)
    whole = None if scope is EditScope.THIS or series.is_override else series
    choices, is_split = _writable_calendars(viewer), scope is EditScope.FOLLOWING
    is_repeat = whole and series.is_master
    in_scope = scopes.repeat_in_scope(viewer, Located(series, event), scope) if is_repeat else None
    is_anothers = is_anothers_meeting(viewer, event)
    form = EditEventForm(
        request.POST or None,
        viewer,
        choices,
        event,
        whole,
        is_split=is_split,
        in_scope=in_scope,
        is_series_private=series.is_master and series.is_private,
        guests=None if is_anothers else _guests_field(viewer, subject),
        is_anothers=is_anothers,
    )
    if form.is_valid():
        with form.catching_refusals():
            edited = scopes.edit_in_scope(
                viewer, series.id, recurrence_id, scope, event.version, **form.event_fields
            )
            return saved(
                request, "Event saved", undo=True, panel=url_of_event(edited), about=edited
            )
    context: dict[str, object] = {
        "form": form,
        "scope_name": series.is_master and SCOPE_NAMES[scope],
    }
    if "end_date" in request.GET.get("only", ""):
        context["behaviour"] = "event-times"
    if subject.is_one_of_many:
        # Editing in place asks on saving. Only a field of the whole series comes with a scope.
        scopes_on_offer = list(SCOPE_NAMES)[1:] if "scope" in request.GET else SCOPE_NAMES
        context["scope_choices"] = {each.value: SCOPE_NAMES[each] for each in scopes_on_offer}
    return _panel(request, "calendar/event_form.html", subject, context)


@require_http_methods(["GET", "POST"])
def edit_own_alarms(request: UserRequest, event_id: str) -> HttpResponse:
    """Change the user's alarms alone, which in a shared calendar a viewer may do too."""
    viewer = request.viewer
    event, series, recurrence_id = subject = requested_event(request, event_id)
    form = OwnAlarmsForm(request.POST or None, viewer, event)
    if form.is_valid():
        with form.catching_refusals():
            scope, minutes = _scope(request, subject), form.cleaned_data
            edit_in_scope(viewer, series.id, recurrence_id, scope, None, **minutes)
            return saved(request, "Your alarms are saved", undo=True, panel=subject.url)
    context: dict[str, object] = {"form": form}
    if subject.is_one_of_many:
        context["scope_choices"] = {each.value: name for each, name in SCOPE_NAMES.items()}
    return _panel(request, "calendar/own_alarms.html", subject, context)


@require_POST
def delete_event(request: UserRequest, event_id: str) -> HttpResponse:
    """Delete an event, or some occurrences of a series. Undo takes the place of a question."""
    _, series, recurrence_id = subject = requested_event(request, event_id)
    scope = _scope(request, subject)
    scopes.delete_in_scope(request.viewer, series.id, recurrence_id, scope)
    message = f"{SCOPE_NAMES[scope] if series.is_master else 'Event'} deleted"
    return saved(request, message, undo=True, close_panel=True)


@require_http_methods(["GET", "POST"])
def duplicate_event(request: UserRequest, event_id: str) -> HttpResponse:
    """The form for a copy of an event, a series or one occurrence. Only saving makes the copy."""
    viewer = request.viewer
    event, series, recurrence_id = subject = requested_event(request, event_id)
    form = EditEventForm(
        request.POST or None,
        viewer,
        _writable_calendars(viewer),
        event if viewer.can_edit(event) else _in_default_calendar(viewer, event),
        event,
        is_series_private=series.is_private,
    )
    if form.is_valid():
        with form.catching_refusals():
            copy = scopes.duplicate_event(viewer, series.id, recurrence_id, **form.event_fields)
            return saved(
                request, "Event duplicated", undo=True, panel=url_of_event(copy), about=copy
            )
    context: dict[str, object] = {"form": form, "scope_name": "New copy"}
    if not viewer.can_edit(event):
        context["shared_space_id"] = None
    return _panel(request, "calendar/event_form.html", subject, context)


def _guests_field(viewer: Viewer, subject: RequestedEvent) -> GuestsField | None:
    if not can_choose_guests(viewer, subject.event):
        return None
    query = f"?event={subject.series.id}{subject.query.replace('?', '&')}"
    return GuestsField(subject.event.attendees, query)


def _in_default_calendar(viewer: Viewer, event: Event) -> Event:
    default = default_among(viewer, calendars_to_show(viewer))
    return event.changed(calendar_id=default.id) if default else event


def _scope(request: UserRequest, subject: RequestedEvent) -> EditScope:
    if not subject.is_one_of_many:
        return EditScope.ALL
    try:
        return EditScope(request.POST.get("scope") or request.GET.get("scope", EditScope.THIS))
    except ValueError:
        raise NotFound("This address does not say which occurrences it means.") from None


def url_of_event(event: Event) -> str:
    """A series opens at its first occurrence."""
    first = next(event.schedule().onwards(event.start_utc), None) if event.is_master else None
    occurrence = event.recurrence_id or first
    event_id = event.master_id or event.id
    return event_url(event_id, format_moment(occurrence) if occurrence else None)


def _writable_calendars(viewer: Viewer) -> list[Calendar]:
    """A member of a space always has a private one to choose, so nothing is shared by default."""
    known = calendars_to_show(viewer) if viewer.shared else calendars.short_list(viewer)
    return writable_among(viewer, known)


def _reading(request: UserRequest, subject: RequestedEvent) -> HttpResponse:
    viewer, event = request.viewer, subject.event
    alarms = sorted(event.reminder_minutes)
    context = {
        "when": when_words(event, viewer),
        "own_zone_times": own_zone_times(event, viewer),
        "repeats": repeat_words(subject.series, scopes.whole_rule(viewer, subject.series)),
        "alarms": [alarm_words(minutes, event.is_all_day, viewer) for minutes in alarms],
        "guests": meeting_panel(viewer, event),
        "answer_choices": ANSWER_CHOICES,
        "is_anothers": is_anothers_meeting(viewer, event),
        "can_choose_guests": can_choose_guests(viewer, event),
        "meeting": meeting_link(event),
        "web_page": web_page(event),
        "scopes": SCOPE_NAMES,
    }
    return _panel(request, "calendar/event_read.html", subject, context)


def _next_hour(viewer: Viewer) -> datetime:
    return wall_clock(viewer.now + timedelta(hours=1), viewer.zone).replace(minute=0, second=0)


def _panel(
    request: UserRequest, template: str, subject: RequestedEvent, context: Context
) -> HttpResponse:
    viewer, event = request.viewer, subject.event
    calendar = calendars.get(viewer, subject.series.calendar_id)
    shared = {
        "shared_space_id": calendar.shared_space_id,
        "is_locked": calendar.is_read_only or not viewer.can_edit(calendar),
        "subject": subject,
        "event": event,
        "calendar": calendar,
        "week_url": week_url(local_date(event.start_utc, viewer.zone)),
    }
    return render_panel(request, template, {**shared, **context}, behind=subject.week_url(viewer))


@require_POST
def move_event(request: UserRequest, event_id: str) -> HttpResponse:
    """Give an event, or the occurrence at `?occurrence=`, a new `start` and `end`."""
    viewer = request.viewer
    event, series, recurrence_id = subject = requested_event(request, event_id)
    require_editor(viewer, series)
    form = MoveEventForm(request.POST)
    if not form.is_valid():
        raise InvalidInput(str(next(iter(form.errors.values()))[0]))
    version, scope = form.cleaned_data["version"], form.cleaned_data["scope"]
    # The version is that of the series in the address, which may have been split since.
    existing_event(viewer, event_id, version)
    times = form.times_for(event, viewer.zone)
    verb = "resize" if _keeps_an_edge(event, **times) else "move"
    if subject.is_one_of_many and not scope:
        return _ask_for_scope(request, form, event.model_copy(update=times), verb)
    moved = edit_in_scope(
        viewer, series.id, recurrence_id, scope or EditScope.ALL, version, **times
    )
    response = saved(request, f"Event {verb}d", undo=True, about=moved)
    # With this, the page can move it again before it has been redrawn.
    return trigger_client_event(response, "nexus:moved", {"version": moved.version})


def _keeps_an_edge(event: Event, start_utc: Moment, end_utc: Moment) -> bool:
    return start_utc == event.start_utc or end_utc == event.end_utc


def _ask_for_scope(
    request: UserRequest, form: MoveEventForm, moved: Event, verb: str
) -> HttpResponse:
    viewer = request.viewer
    context = {"form": form, "event": moved, "verb": verb, "when": when_words(moved, viewer)}
    behind = week_url(local_date(moved.start_utc, viewer.zone))
    return render_dialog(request, "calendar/move_scope.html", context, behind=behind)


def requested_event(request: UserRequest, event_id: str) -> RequestedEvent:
    viewer = request.viewer
    if (recurrence_id := moment_in(request, "occurrence")) is None:
        event = existing_event(viewer, event_id)
        return RequestedEvent(event, event, None)
    # The occurrence may have moved, or gone to a new series, since its address was made.
    series, event = locate(viewer, event_id, recurrence_id)
    event = event.model_copy(update={"version": series.version})
    return RequestedEvent(event, series, event.recurrence_id)


def moment_in(request: UserRequest, name: str) -> Moment | None:
    try:
        return parse_moment(request.GET[name]) if name in request.GET else None
    except ValueError:
        raise NotFound("This address does not name a date or a time.") from None
