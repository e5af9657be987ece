"""The signed links of a poll: one for everyone, and one for each answer."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from calendar_app.booking.hosts import active_viewers
from calendar_app.booking.polls.poll import MeetingPoll, PollAnswer, polls
from nexus_site.core.repository import is_possible_id
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.web.concurrency import wait_for_share

NO_POLL = "There is no poll at this address. It may have been deleted."
NO_ANSWER = "This answer has been removed. Use the poll’s own link to answer again."


class LinkedPoll(NamedTuple):
    poll: MeetingPoll
    owner: Viewer
    # The one that an answer's own link names.
    answer: PollAnswer | None


def _token(*parts: str) -> str:
    named = "-".join(parts)
    return f"{named}-{salted_hmac('poll link', named, algorithm='sha256').hexdigest()[:32]}"


def poll_path(owner_id: str, poll_id: str, answer_key: str = "") -> str:
    token = _token(*filter(None, (owner_id, poll_id, answer_key)))
    return reverse("booking:polls:vote", args=[token])


def find_poll(token: str) -> LinkedPoll:
    parts = token.split("-")[:-1]
    is_signed = is_possible_id(token) and constant_time_compare(_token(*parts), token)
    if not (is_signed and (owner := active_viewers(parts[:1]).get(parts[0]))):
        raise NotFound(NO_POLL)
    wait_for_share(f"readers of {owner.user_id}")
    if (poll := polls.find(owner, parts[1])) is None:
        raise NotFound(NO_POLL)
    return LinkedPoll(poll, owner, answer_in(poll, parts[2]) if parts[2:] else None)


def answer_in(poll: MeetingPoll, key: str) -> PollAnswer:
    if answer := next((each for each in poll.answers if each.key == key), None):
        return answer
    raise NotFound(NO_ANSWER)
