"""The page on which anyone with a poll's link answers it. Only a POST changes anything."""

import secrets
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods, require_safe

from calendar_app.booking.guest_clock import GuestClock
from calendar_app.booking.guest_pages import (
    calendar_file,
    guest_request_key,
    guest_view,
    render_for_guest,
    see_other,
)
from calendar_app.booking.polls import actions
from calendar_app.booking.polls.forms import PollAnswerForm
from calendar_app.booking.polls.links import LinkedPoll, find_poll, poll_path
from calendar_app.event import Event, EventStatus
from nexus_site.accounts import users
from nexus_site.accounts.anonymous import address_of
from nexus_site.accounts.views.show_once import full_url
from nexus_site.lib.errors import NotFound, OutOfDate, RateLimited, Refusal
from nexus_site.lib.moments import resolve


@guest_view
@require_http_methods(["GET", "HEAD", "POST"])
def vote(request: HttpRequest, poll_token: str) -> HttpResponse:
    linked, clock = find_poll(poll_token), GuestClock.of(request)
    poll, owner, answer = linked
    form = PollAnswerForm(request.POST if request.method == "POST" else None, poll, answer)
    refusal: Refusal | None = None
    if form.is_valid():
        try:
            with form.catching_refusals():
                sent = form.answer(answer.key if answer else _new_key(request))
                actions.save_answer(
                    owner, poll.id, sent, is_new=not answer, client=address_of(request)
                )
                return see_other(poll_path(owner.user_id, poll.id, sent.key) + clock.query(saved=1))
        except (OutOfDate, RateLimited) as refused:
            refusal = refused
    form.focus_on_fault()
    context = _context(linked) | {"form": form, "link": answer and full_url(request, request.path)}
    template = "meeting_polls/closed.html" if poll.chosen_utc else "meeting_polls/vote.html"
    return render_for_guest(request, template, clock, context, refusal)


def _new_key(request: HttpRequest) -> str:
    """A form that is sent twice makes one answer."""
    request_key = guest_request_key(request)
    return request_key.key[:16] if request_key else secrets.token_hex(8)


def _context(linked: LinkedPoll) -> dict[str, Any]:
    """Templates are given no address, and no key of an answer."""
    poll, owner, _ = linked
    event = _planned_event(linked)
    return {
        "host": users.get(owner.user_id).name,
        "title": poll.title,
        "description": poll.description,
        "location": poll.location,
        "minutes": poll.minutes,
        "times": poll.times,
        "best": poll.best_starts(owner.now),
        "now": owner.now,
        "count": len(poll.answers),
        "chosen": event and [resolve(it, owner.zone) for it in (event.start_utc, event.end_utc)],
    }


def _planned_event(linked: LinkedPoll) -> Event | None:
    event = actions.event_of(linked.owner, linked.poll)
    return event if event and event.status is not EventStatus.CANCELLED else None


@guest_view
@require_safe
def download_meeting(request: HttpRequest, poll_token: str) -> HttpResponse:
    """It has the poll's place, since the event's may since have become a private one."""
    linked = find_poll(poll_token)
    if (event := _planned_event(linked)) is None:
        raise NotFound("This poll has no meeting.")
    public = event.model_copy(update={"location": linked.poll.location})
    return calendar_file(public, linked.poll.title)
