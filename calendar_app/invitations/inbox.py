"""The iTIP messages that tell a user's calendar apps what another user here has done."""

from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle
from calendar_app.invitations.meeting import guests_of_meeting, top_sequence
from calendar_app.invitations.messages import exchange_message, messages_to
from calendar_app.kept_lines.guests import GuestAnswer, attendee_at
from nexus_site.core.work import Work
from nexus_site.dav.mailboxes import deliver


def post_request(work: Work, organiser_id: str, before: Bundle, after: Bundle) -> None:
    """For a guest whose copy has changed so. Other guests' answers give no message."""
    copy = after if after.events else before
    if copy.events and (me := guests_of_meeting(copy).get(copy.events[0].invited_as)):
        sequence = top_sequence(after) if after.events else top_sequence(before) + 1
        for message in messages_to([me], before, after, sequence, work.now):
            deliver(work, organiser_id, copy.uid, message.calendar)


def post_reply(
    work: Work, meeting: Bundle, event: Event, address: str, answer: GuestAnswer
) -> None:
    if (guest := attendee_at(event.ical_lines, address)) and guest.user_id and event.organiser:
        answered = guest.model_copy(update={"status": answer.status})
        reply = exchange_message("REPLY", event, meeting.master, answered, event.sequence, work.now)
        deliver(work, guest.user_id, meeting.uid, reply.calendar)
