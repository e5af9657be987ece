"""The notifications of a meeting. Each commits with the change that it tells of, so comes once."""

from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Bundle
from calendar_app.invitations.meeting import content_for_guests, occurrence_in
from calendar_app.invitations.revising import is_rescheduled
from calendar_app.kept_lines.guests import Attendance, Attendee, attendee_at
from calendar_app.kinds.timeline import event_url
from nexus_site.core.entity import new_id
from nexus_site.core.notifications import Notice, notify_from_member, shortened
from nexus_site.core.preferences import NoticeTopic
from nexus_site.core.work import Work
from nexus_site.lib.moments import format_moment
from nexus_site.web import formats

_DEEDS = {
    Attendance.ACCEPTED: "accepted",
    Attendance.TENTATIVE: "may attend",
    Attendance.DECLINED: "declined",
    Attendance.NEEDS_ACTION: "took back their answer to",
}


def tell_guest(work: Work, before: Bundle, after: Bundle) -> None:
    """Of the first thing that is news. Other guests' answers are not."""
    excluded = (set(each.master.exdates if each.master else ()) for each in (before, after))
    slots = [each.recurrence_id for each in (*after.events, *before.overrides)]
    for slot in (*slots, *sorted(set.symmetric_difference(*excluded), key=str)):
        old, new = occurrence_in(before, slot), occurrence_in(after, slot)
        event = new or old
        if event and event.organiser and (deed := _organisers_deed(old, new)):
            _tell(work, after if after.events else before, event, event.organiser, deed)
            return


def _organisers_deed(old: Event | None, new: Event | None) -> str:
    was_on, is_on = (it is not None and it.status is not EventStatus.CANCELLED for it in (old, new))
    if not (old and new and was_on and is_on):
        is_split = new is not None and new.split_from_id is not None and old is None
        invited = "changed" if is_split else "invited you to"
        return invited if is_on else "cancelled" if was_on else ""
    if is_rescheduled(old, new):
        return "moved"
    if content_for_guests(old) != content_for_guests(new):
        return "changed"
    was, now = (attendee_at(each.ical_lines, each.invited_as) for each in (old, new))
    return "kept the time of" if was and now and was.proposal and not now.proposal else ""


def tell_organiser(work: Work, before: Bundle, after: Bundle, address: str) -> None:
    for event in after.events:
        old = occurrence_in(before, event.recurrence_id)
        was = old and attendee_at(old.ical_lines, address)
        now = attendee_at(event.ical_lines, address)
        if was and now and was.answer != now.answer:
            is_proposal = now.proposal and now.proposal != was.proposal
            deed = "proposed another time for" if is_proposal else _DEEDS[now.status]
            _tell(work, after, event, now, deed)
            return


def _tell(work: Work, meeting: Bundle, event: Event, who: Attendee, deed: str) -> None:
    if NoticeTopic.MEETING in work.preferences.muted_topics:
        return
    about = meeting.master or event
    is_shown = (
        meeting.master and event.recurrence_id and occurrence_in(meeting, event.recurrence_id)
    )
    slot = format_moment(event.recurrence_id) if is_shown and event.recurrence_id else None
    title = shortened(f"{who.label} {deed} “{event.title or '(No title)'}”")
    when = formats.when(event.start_utc, work)
    notice = Notice(title, when, event_url(about.id, slot), name=new_id())
    notify_from_member(work.personal, about, notice, NoticeTopic.MEETING)
