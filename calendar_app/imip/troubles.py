"""Tells a user of mail that has not gone out, and why."""

from collections.abc import Sequence
from hashlib import sha256

from django.urls import reverse

from calendar_app.event import Event
from calendar_app.imip.letters import GUESTS_METHODS
from calendar_app.invitations.meeting import find_meeting
from calendar_app.invitations.outbox import OutgoingItip
from calendar_app.kinds.timeline import event_url
from nexus_site.core.notifications import Notice, notify_from_member, shortened
from nexus_site.core.preferences import NoticeTopic
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.lib.ical.facets import clipped

_WHAT = {"CANCEL": "The cancellation of", **dict.fromkeys(GUESTS_METHODS, "Your answer to")}


@use_case
def tell_of_trouble(
    work: Work, messages: Sequence[OutgoingItip], fate: str, reason: str, occasion: str
) -> None:
    """Once for a meeting and an `occasion`. Muting meetings does not silence it."""
    first, others = messages[0], len(messages) - 1
    what = _WHAT.get(first.method, "The invitation to")
    whom = clipped(first.email, 70) + (f" and {others} more" if others else "")
    title = f"{what} “{clipped(first.title, 60) or '(No title)'}” {fate} {whom}"
    is_there = find_meeting(work, first.meeting_id).events
    url = (
        reverse("imip:pass-on", args=[first.meeting_id])
        if is_there
        else event_url(first.meeting_id)
    )
    name = sha256(occasion.encode()).hexdigest()[:16]
    # The event may have gone, and only its id is needed.
    about = Event(id=first.meeting_id, calendar_id="", start_utc=work.now, end_utc=work.now)
    notice = Notice(shortened(title), reason, url, name=name)
    notify_from_member(work.personal, about, notice, NoticeTopic.MEETING)
