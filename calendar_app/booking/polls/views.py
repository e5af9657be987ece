"""An owner's polls: setting one up, reading its answers, and choosing the time."""

from datetime import datetime

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from calendar_app.booking.free_times import free_spans
from calendar_app.booking.polls import actions
from calendar_app.booking.polls.forms import MeetingPollForm
from calendar_app.booking.polls.links import poll_path
from calendar_app.booking.polls.poll import MeetingPoll, polls
from calendar_app.booking.polls.registration import poll_kind
from calendar_app.invitations.inviting import mailing
from nexus_site.accounts.subnav import settings_pages
from nexus_site.accounts.views.show_once import full_url
from nexus_site.core.items import delete_item
from nexus_site.core.kinds import kind_of
from nexus_site.core.targets import reference_to
from nexus_site.core.viewer import Viewer
from nexus_site.lib import mail
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Window, format_moment, local_date
from nexus_site.web.pages import render_dialog, render_panel, saved
from nexus_site.web.request import UserRequest

_SUGGESTED = 3


@require_safe
def list_polls(request: UserRequest) -> HttpResponse:
    """Open ones first, and the newest first."""
    newest_first = reversed(polls.short_list(request.viewer))
    context = {"polls": sorted(newest_first, key=lambda poll: bool(poll.chosen_utc))}
    return settings_pages.render(request, "meeting_polls/list.html", context)


@require_safe
def read_poll(request: UserRequest, poll_id: str) -> HttpResponse:
    viewer = request.viewer
    poll = polls.get(viewer, poll_id)
    event = actions.event_of(viewer, poll)
    context = {
        "poll": poll,
        "link": full_url(request, poll_path(viewer.user_id, poll.id)),
        "best": poll.best_starts(viewer.now),
        "event": event and reference_to(viewer, kind_of(event).as_target(event)),
    }
    return render_panel(request, "meeting_polls/read.html", context, behind=_list_url())


@require_http_methods(["GET", "POST"])
def new_poll(request: UserRequest) -> HttpResponse:
    viewer = request.viewer
    starts = [] if request.POST else _free_starts(viewer)
    form = MeetingPollForm(request.POST or None, viewer, None, starts)
    if form.is_valid():
        with form.catching_refusals():
            poll = actions.create_poll(viewer, **form.poll_fields)
            return saved(request, "Poll created", undo=True, panel=_url(poll))
    context = {"poll": None, "form": form}
    return render_panel(request, "meeting_polls/form.html", context, behind=_list_url())


def _free_starts(viewer: Viewer) -> list[datetime]:
    """The first free hour of each of a few days, with a day left for people to answer."""
    by_day: dict[object, datetime] = {}
    for start, _ in free_spans(viewer, Window(viewer.today + 2 * DAY, 7, viewer.zone), 60):
        by_day.setdefault(local_date(start, viewer.zone), start)
    return list(by_day.values())[:_SUGGESTED]


@require_http_methods(["GET", "POST"])
def edit_poll(request: UserRequest, poll_id: str) -> HttpResponse:
    """No version is asked for, since every answer makes a new one."""
    viewer = request.viewer
    poll = polls.get(viewer, poll_id)
    form = MeetingPollForm(request.POST or None, viewer, poll, poll.starts)
    if form.is_valid():
        with form.catching_refusals():
            actions.edit_poll(viewer, poll.id, None, **form.poll_fields)
            return saved(request, "Poll saved", undo=True, panel=_url(poll))
    context = {"poll": poll, "form": form}
    return render_panel(request, "meeting_polls/form.html", context, behind=_list_url())


@require_http_methods(["GET", "POST"])
def choose_time(request: UserRequest, poll_id: str) -> HttpResponse:
    """It asks whom to invite at `?start=`, and whether to mail them."""
    viewer = request.viewer
    poll = polls.get(viewer, poll_id)
    start = {format_moment(it): it for it in poll.starts}.get(request.GET.get("start", ""))
    if start is None:
        raise InvalidInput("This poll does not offer that time.")
    if request.method == "POST":
        emails = set(filter(None, request.POST.getlist("invite")))
        with mailing(viewer, "send" in request.POST):
            event = actions.choose_time(viewer, poll.id, start, emails)
        return saved(request, "Event created", undo=True, panel=_url(poll), about=event)
    context = {
        "poll": poll,
        "start": start,
        "invitees": {each.email.lower(): each for each in poll.answers if each.email}.values(),
        "unreachable": [each.name for each in poll.answers if not each.email],
        "sends_mail": mail.is_configured(),
    }
    return render_dialog(request, "meeting_polls/choose.html", context, behind=_list_url())


@require_POST
def reopen_poll(request: UserRequest, poll_id: str) -> HttpResponse:
    actions.reopen_poll(request.viewer, poll_id)
    return saved(request, "The poll takes answers again", undo=True)


@require_POST
def remove_answer(request: UserRequest, poll_id: str, answer_key: str) -> HttpResponse:
    actions.remove_answer(request.viewer, poll_id, answer_key)
    return saved(request, "Answer removed", undo=True)


@require_POST
def delete_poll(request: UserRequest, poll_id: str) -> HttpResponse:
    delete_item(request.viewer, poll_kind, poll_id)
    return saved(request, "Poll deleted", undo=True, close_panel=True)


def _url(poll: MeetingPoll) -> str:
    return reverse("booking:polls:read", args=[poll.id])


def _list_url() -> str:
    return reverse("booking:polls:list")
