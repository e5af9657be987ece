"""Making a poll, answering it, and ending it in an event."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.urls import reverse

from calendar_app.actions.events import create_event
from calendar_app.booking.limits import GuestLimit, count_against
from calendar_app.booking.polls.links import answer_in
from calendar_app.booking.polls.poll import MAX_ANSWERS, MAX_POLLS, MeetingPoll, PollAnswer, polls
from calendar_app.event import Event
from calendar_app.invitations.inviting import AskedGuest, guest_list
from calendar_app.repositories import calendars, events
from nexus_site.core.notifications import Notice, notify, settle_notifications, shortened
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, OutOfDate
from nexus_site.lib.markdown.escaping import literal

_HOUR = 3600
BY_CLIENT = GuestLimit("VOTER", 60, _HOUR, "Too many answers have come from your network.")
BY_POLL = GuestLimit("POLL", 500, 24 * _HOUR, "This poll has taken too many answers for now.")


@use_case
def create_poll(work: Work, /, **fields: Any) -> MeetingPoll:
    check_room(work)
    poll = MeetingPoll.checked(**{"starts": ()} | fields)
    _check_ahead(work, poll.starts)
    return work.save(poll)


def check_room(work: Work) -> None:
    if sum(1 for _ in polls.every(work)) >= MAX_POLLS:
        raise InvalidInput(f"You can have at most {MAX_POLLS} polls. Delete an old one.")


@use_case
def edit_poll(work: Work, /, poll_id: str, version: int | None, **changes: Any) -> MeetingPoll:
    """The votes for a time that stays are kept."""
    poll = polls.get(work, poll_id, version)
    edited = poll.changed(**changes)
    _check_ahead(work, set(edited.starts) - set(poll.starts))
    return work.save(edited)


def _check_ahead(viewer: Viewer, starts: Collection[datetime]) -> None:
    if any(start <= viewer.now for start in starts):
        raise InvalidInput("One of these times has passed.", "starts")


@use_case
def save_answer(
    work: Work, poll_id: str, answer: PollAnswer, *, is_new: bool, client: str
) -> MeetingPoll:
    """It replaces the answer with that key. `client` is the sender's network address."""
    poll = _open_poll(work, poll_id)
    if not is_new:
        answer_in(poll, answer.key)
    answers = {each.key: each for each in poll.answers}
    if answers.get(answer.key) == answer:
        return poll
    answers[answer.key] = answer
    if len(answers) > MAX_ANSWERS:
        raise OutOfDate(f"This poll has {MAX_ANSWERS} answers, and takes no more.")
    count_against(work, {BY_CLIENT: client, BY_POLL: poll.id})
    saved = work.save(poll.changed(answers=tuple(answers.values())))
    if len(saved.answers) > len(poll.answers):
        _tell_owner(work, saved, answer)
    return saved


def _tell_owner(work: Work, poll: MeetingPoll, answer: PollAnswer) -> None:
    count = len(poll.answers)
    notice = Notice(
        title=shortened(f"{answer.name} answered “{poll.title}”"),
        body=f"{count} answers so far" if count > 1 else "The first answer",
        url=reverse("booking:polls:read", args=[poll.id]),
        name=answer.key,
    )
    settle_notifications(work.personal, poll)
    notify(work.personal, poll, notice, work.now)


def _open_poll(work: Work, poll_id: str) -> MeetingPoll:
    poll = polls.get(work, poll_id)
    if poll.chosen_utc:
        raise OutOfDate("A time has been chosen, so this poll is closed.")
    return poll


@use_case
def remove_answer(work: Work, poll_id: str, key: str) -> MeetingPoll:
    poll = polls.get(work, poll_id)
    gone = answer_in(poll, key)
    return work.save(poll.changed(answers=[each for each in poll.answers if each is not gone]))


@use_case
def choose_time(work: Work, poll_id: str, start: datetime, emails: Collection[str]) -> Event:
    """Of the addresses in its answers, only those that the owner has seen and named are invited."""
    poll = _open_poll(work, poll_id)
    if start not in poll.starts:
        raise InvalidInput("This poll does not offer that time.")
    asked = [AskedGuest(email=it.email, name=it.name) for it in poll.answers if it.email in emails]
    event = create_event(
        work,
        title=poll.title,
        description=literal(poll.description),
        location=poll.location,
        start_utc=start,
        end_utc=poll.end_from(start),
        guests=guest_list(work, asked) if asked else None,
    )
    work.save(poll.changed(chosen_utc=start, event_id=event.id))
    settle_notifications(work.personal, poll)
    return event


@use_case
def reopen_poll(work: Work, poll_id: str) -> MeetingPoll:
    poll = polls.get(work, poll_id)
    if event_of(work, poll):
        raise InvalidInput("Delete its event first, so that its guests are told.")
    return work.save(poll.changed(chosen_utc=None, event_id=None))


def event_of(owner: Viewer, poll: MeetingPoll) -> Event | None:
    event = events.find(owner, poll.event_id or "")
    return event if event and calendars.find(owner, event.calendar_id) else None
