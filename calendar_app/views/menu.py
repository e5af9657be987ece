"""The context menu of an event or an occurrence."""

from dataclasses import replace

from calendar_app.actions.scopes import EditScope
from calendar_app.invitations.answering import own_address_in
from calendar_app.meetings import meeting_link
from calendar_app.repositories import calendars
from calendar_app.views.events import SCOPE_NAMES, RequestedEvent, requested_event
from calendar_app.views.guest_words import ANSWER_CHOICES, answering_as, is_anothers_meeting
from nexus_site.web.item_menus import ItemMenu, MenuAction, deleting, opening
from nexus_site.web.request import UserRequest
from nexus_site.web.reversing import url_of


def event_menu(request: UserRequest, event_id: str) -> ItemMenu:
    subject = requested_event(request, event_id)
    edit, duplicate, delete = (
        url_of(f"calendar:{verb}-event", subject.series.id) + subject.query
        for verb in ("edit", "duplicate", "delete")
    )
    show, rename, edit_all = opening(subject.url, edit)
    reading, title = [show], subject.event.title
    if meeting := meeting_link(subject.event):
        reading.append(
            MenuAction("Join the meeting", "video", meeting.url, opens="tab", is_for_viewers=True)
        )
    if calendars.get(request.viewer, subject.series.calendar_id).is_read_only:
        return ItemMenu(title, [reading])
    is_anothers = is_anothers_meeting(request.viewer, subject.event)
    edits, deletions = [edit_all], [deleting(delete)]
    if subject.is_one_of_many:
        edits, deletions = [], []
        for scope, name in SCOPE_NAMES.items():
            query, words = f"&scope={scope.value}", name.lower()
            edit_key, delete_key = ("e", "Delete") if scope is EditScope.THIS else ("", "")
            edits.append(MenuAction(f"Edit {words}", "pencil", edit + query, edit_key, "panel"))
            deletions.append(deleting(delete + query, f"Delete {words}", delete_key))
    retime = MenuAction("Change the time…", "clock", subject.url, "u", "panel", edits="start_date")
    if is_anothers and not own_address_in(request.viewer, subject.event):
        deletions = []
    changes = [
        *(() if is_anothers else (rename, retime)),
        *edits,
        MenuAction("Duplicate", "copy", duplicate, opens="panel", is_for_viewers=True),
    ]
    answers = _answers(subject) if answering_as(request.viewer, subject.event) else []
    return ItemMenu(title, [reading, *answers, changes, deletions], about=subject.series)


def _answers(subject: RequestedEvent) -> list[list[MenuAction]]:
    url, propose = (
        url_of(f"calendar:{name}", subject.series.id) + subject.query
        for name in ("answer", "propose-time")
    )
    own = [
        MenuAction(each.label, each.icon, url, each.key, values={"status": each.status.value})
        for each in ANSWER_CHOICES
    ]
    proposing = MenuAction("Propose another time…", "clock", propose, opens="dialog")
    if not subject.is_one_of_many:
        return [[*own, proposing]]
    for_all = [
        replace(
            it, label=f"{it.label}: all occurrences", key="", values={**it.values, "scope": "ALL"}
        )
        for it in own
    ]
    return [[*own, proposing], for_all]
