"""How each route is asked. A route that is not named here gets the usual input."""

import json
import re
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from nexus_site.core.entity import new_id
from nexus_site.core.viewer import Viewer
from nexus_site.features.extraction.lessons.kind import lesson_kind
from nexus_site.features.inbox.settings_views import TOPICS
from nexus_site.lib.moments import format_moment, utc_now
from tests.benchmarks import (
    booking_requests,
    community_requests,
    habit_requests,
    invitation_requests,
    list_requests,
    mail_requests,
    stake_requests,
)
from tests.benchmarks.filling import WEEK
from tests.benchmarks.linked_accounts import HUB
from tests.benchmarks.route_subjects import END, START, TABLE, TEXT, TICK_KEY, unique
from tests.benchmarks.visitor import Visitor
from tests.support.dav import ics, prop, xml
from tests.support.files import picture

API = "api/v1/users/<userId>/"
DAV = "dav/<path:path>"
# In reads of one task.
BOUND, WIDE_BOUND = 25, 100

_HASHES = "It hashes a password, which is slow on purpose"
_NEEDS_A_MODEL = "It needs a model server"
NOT_TIMED = {
    **mail_requests.NOT_TIMED,
    **list_requests.NOT_TIMED,
    **community_requests.NOT_TIMED,
    "POST login/": _HASHES,
    "POST settings/password/": _HASHES,
    "POST settings/email/": _HASHES,
    "GET setup/<secret>/": "It works only while there is no admin",
    "POST setup/<secret>/": _HASHES,
    "POST sign-up/": _HASHES,
    "POST password/choose/<secret>/": _HASHES,
    "GET password/choose/<secret>/": "It needs a link that was sent by e-mail",
    "POST settings/email/send-link/": "It needs a mail server",
    "GET settings/email/verify/": "It needs a link that was sent by e-mail",
    "POST settings/email/verify/": "It needs a link that was sent by e-mail",
    "GET password/forgotten/": "It needs a mail server",
    "POST password/forgotten/": "It needs a mail server",
    "POST settings/notifications/email/": "It needs a mail server",
    "POST settings/notifications/devices/": "It needs a push service",
    "GET sign-up/": "It is off by default",
    "GET api/v1/": "It only refuses a path that the API lacks",
    "GET files/<slug:file_id>/page": "It starts a process to draw the page, which is then kept",
    "GET metrics": "It is off by default",
    "POST admin/model/": _NEEDS_A_MODEL,
    "GET settings/model/": _NEEDS_A_MODEL,
    "POST settings/model/": _NEEDS_A_MODEL,
    "GET plan/rearrange/": _NEEDS_A_MODEL,
    "POST plan/rearrange/": _NEEDS_A_MODEL,
    f"POST {API}rearrangements": _NEEDS_A_MODEL,
    "POST tasks/<slug:task_id>/suggest-steps/": _NEEDS_A_MODEL,
    "POST files/<slug:file_id>/ask-model/": _NEEDS_A_MODEL,
    "GET model-requests/<slug:request_id>/": _NEEDS_A_MODEL,
    "POST model-requests/<slug:request_id>/retry/": _NEEDS_A_MODEL,
    f"POST {API}tasks/<task_id>/steps": _NEEDS_A_MODEL,
    f"POST {API}files/<file_id>/extraction/model": _NEEDS_A_MODEL,
    f"GET {API}model-requests/<request_id>": _NEEDS_A_MODEL,
    f"POST {API}model-requests/<request_id>/retry": _NEEDS_A_MODEL,
}


def _nothing(subjects):
    return {}


class Ask(NamedTuple):
    """`ids`, `query` and `body` are functions of the `Subjects`, and add to what is usual."""

    ids: Callable = _nothing
    query: Callable = _nothing
    body: Callable = _nothing
    # The name and bytes of a file to upload.
    file: tuple[str, bytes] | None = None
    # Tells apart several ways of asking one route.
    label: str = ""
    bound: int = BOUND


def usual_query(route):
    return {"q": "budget"} if re.search("search|palette|links/|pick", route) else {}


def usual_fields():
    """Enough for most forms, which ignore the rest."""
    names = dict.fromkeys(["title", "name", "label"], unique())
    return names | {"color": "red", "icon": "folder", "priority": 3, "version": 1, "body": TEXT}


def given(**values):
    return lambda subjects: values


def fields(**values):
    return Ask(body=given(**values))


def naming(parameter, subject):
    return lambda subjects: {parameter: getattr(subjects, subject)}


def _edit(page, **values):
    """The fields of a form that holds the version of what it edits."""

    def with_version(subjects):
        text = subjects.visitor.page(page.format(s=subjects)).text
        return values | {"version": re.search(r'name="version" value="(\d+)"', text)[1]}

    return Ask(body=with_version)


def _draft(subjects):
    return {"id": new_id(), "is_new": "true", "user": subjects.standing.user_id}


def _proposal(subjects):
    page = subjects.visitor.page(f"/plan/?week={WEEK}").text
    return dict(re.findall(r'name="(week|digest|made_at)" value="([^"]*)"', page))


def _another_session(subjects):
    subjects.visitor = Visitor(subjects.visitor.user)
    return {}


def _picked_link(subjects):
    link = {"type": "NOTE", "id": subjects.standing.hub_id}
    subjects.after(f"notes/{subjects.note_id}", "PATCH", {"links": [link]})
    return link


def _holder(subjects):
    return {"type": "NOTE", "id": subjects.note_id}


def _the_task(subjects):
    return {"type": "TASK", "id": subjects.task_id}


def _commented_task(subjects):
    assert subjects.comment_id
    return _the_task(subjects)


def _shared_space(subjects):
    return {"type": "SPACE", "id": subjects.own_shared_id}


def _the_event(subjects):
    return {"type": "EVENT", "id": subjects.single_id}


def _anchoring(subjects):
    offset = {"amount": 2, "unit": "day", "side": "before"}
    return offset | {"target": json.dumps(_the_event(subjects))}


def _attached(subjects):
    subjects.after(f"files/{subjects.file_id}", "PATCH", {"attachedTo": [_holder(subjects)]})
    return _holder(subjects)


def _section(subjects):
    return {"section": "Now", "name": unique()}


def _finished(subjects):
    subjects.after(f"reminders/{subjects.ringing_id}/complete")
    return {"reminder_id": subjects.ringing_id}


def _postponed(subjects):
    subjects.visitor.save(f"/tasks/{subjects.task_id}/postpone/", {})
    return {}


def _undone(subjects):
    _postponed(subjects)
    subjects.visitor.save("/undo/", {})
    return {}


def _on_the_card(subjects):
    subjects.visitor.save(f"/focus/{subjects.task_id}/start/", {})
    return {}


def _pinnable(subjects):
    return {"type": "SPACE", "id": subjects.small_space_id}


def _pinned(subjects):
    subjects.visitor.save("/pins/add/", _pinnable(subjects))
    return _pinnable(subjects)


def _lesson(subjects):
    lesson = lesson_kind.example(Viewer.load(subjects.standing.user_id))
    return {"id": lesson.id}


def _guest(subjects):
    assert subjects.user_id
    return {"username": subjects.user_name, "role": "EDITOR"}


def _hub(subjects):
    return dict.fromkeys(["note_id", "item_id", "entity_id"], subjects.standing.hub_id)


_LATER = utc_now() + timedelta(days=30)
_WHEN = {"date": _LATER.date(), "day": _LATER.date(), "time": "09:00"}
_UNTIL = fields(until=format_moment(_LATER))
_TIMES = {"start": START, "end": f"{WEEK}T11:00:00Z"}
_WORKING_DAY = {"works": "on", "from": "09:00", "until": "17:00"}
_NINE_TO_FIVE = {f"{part}_{day}": to for part, to in _WORKING_DAY.items() for day in range(5)}
_TASK, _PROJECT = fields(status="BACKLOG"), fields(status="ACTIVE")
_EVENT_FORM = {"start_date": WEEK, "end_date": WEEK, "start_time": "09:00", "end_time": "10:00"}
_EVENT_FORM |= {"status": "CONFIRMED", "is_transparent": "False"}
_EVENT = Ask(body=lambda s: _EVENT_FORM | {"calendar_id": s.calendar_id})
_SINGLE = naming("event_id", "single_id")
_A_MONTH = Ask(query=given(**{"from": WEEK - timedelta(21), "to": WEEK + timedelta(9)}))
_FROM = Ask(query=lambda s: {"from": s.recurrence_id})
_TICK = fields(item=TICK_KEY, is_done="true")
_THE_HUB, _WIDE = Ask(_hub), Ask(bound=WIDE_BOUND)
_SMALL_CALENDAR = Ask(naming("calendar_id", "small_calendar_id"))
_SMALL_SPACE = Ask(naming("space_id", "small_space_id"), body=given(contents="keep"))
_SMALL_PROJECT = Ask(naming("project_id", "small_project_id"), body=given(contents="keep"))
_SECTION = _SMALL_PROJECT._replace(query=_section, body=_section)
_OWN_SHARED = Ask(naming("space_id", "own_shared_id"))
_INVITING = _OWN_SHARED._replace(body=_guest)
_NEW_ROLE = _OWN_SHARED._replace(body=given(role="VIEWER"))
_INVITED_TO = Ask(naming("space_id", "invited_to_id"))
_SUBSCRIPTION = Ask(naming("calendar_id", "subscription_id"))
_RINGING = Ask(naming("reminder_id", "ringing_id"))
_ADDRESS = Ask(body=naming("url", "feed_url"))
_PICTURE, _CALENDAR = ("a.png", picture()), ("a.ics", ics("uploaded").encode())
_LONG_NOTE = Ask(lambda s: {"note_id": s.standing.long_note_id}, label="long", bound=WIDE_BOUND)
_OTHER_TASK = Ask(body=naming("other_id", "other_task_id"))
_FILTERED = [Ask(), Ask(query=given(label="budget"), label="filtered")]

_ETAGS = prop("D:getetag")
_RANGE = f'<C:time-range start="{WEEK:%Y%m%d}T000000Z" end="{WEEK + timedelta(7):%Y%m%d}T000000Z"/>'
_EVENTS_IN_RANGE = f"""<C:filter><C:comp-filter name="VCALENDAR">
<C:comp-filter name="VEVENT">{_RANGE}</C:comp-filter></C:comp-filter></C:filter>"""
_AS_CALENDAR = """<D:set><D:prop>
<D:resourcetype><D:collection/><C:calendar/></D:resourcetype></D:prop></D:set>"""
_RENAME = "<D:set><D:prop><D:displayname>Busy</D:displayname></D:prop></D:set>"


def _dav(path, content="", label="", bound=BOUND):
    """`path` and `content` are templates of the subjects, `s`."""
    return Ask(
        lambda s: {"path": path.format(s=s, new=unique())},
        body=lambda s: {"content": content.format(s=s, new=unique())},
        label=label,
        bound=bound,
    )


def _report(root, content, path="{s.collection}", bound=BOUND):
    return _dav(path, xml(root, content), root.partition(":")[2], bound)


_LISTING = xml("D:propfind", _ETAGS)

ASKS = {
    **community_requests.asks(Ask),
    **list_requests.asks(Ask),
    **booking_requests.asks(Ask, API),
    **habit_requests.asks(Ask),
    **invitation_requests.asks(Ask, API),
    **mail_requests.asks(Ask),
    **stake_requests.asks(Ask, API),
    "GET menu/<path:address>": [
        Ask(),
        Ask(lambda s: {"address": f"events/{s.single_id}/"}, label="event"),
    ],
    "GET comments/": Ask(query=_commented_task),
    "POST comments/add/": Ask(query=_the_task),
    "GET comments/people/": Ask(query=_the_task),
    "POST comments/watch/": Ask(query=_shared_space, body=given(level="following")),
    "POST comments/<slug:comment_id>/react/": fields(emoji="👍"),
    f"GET {API}comments": Ask(query=lambda s: {"aboutId": _commented_task(s)["id"]}),
    f"POST {API}comments": Ask(body=lambda s: {"about": _the_task(s), "body": TEXT}),
    "GET dates/": Ask(query=given(date="fri 3pm")),
    "GET zones/": Ask(query=given(q="san")),
    "GET notes/<slug:note_id>/": [_THE_HUB, _LONG_NOTE],
    "GET notes/<slug:note_id>/edit/": [_THE_HUB, _LONG_NOTE],
    f"GET {API}backlinks/<item_type>/<item_id>": _THE_HUB,
    "GET links/from/": Ask(query=lambda s: {"type": "NOTE", "id": s.standing.hub_id}),
    "POST tasks/review/<day:day>/<slug:task_id>/": Ask(
        ids=lambda s: {"task_id": s.make("tasks", dueUtc=str(WEEK))}, body=given(verdict="KEPT")
    ),
    "GET anchors/choose/": Ask(query=_the_task),
    "POST anchors/choose/": Ask(query=_the_task, body=_anchoring),
    "POST anchors/remove/": Ask(query=_the_task),
    "GET anchors/add/": Ask(query=_the_event),
    "POST anchors/add/": Ask(
        query=_the_event, body=given(kind="TASK", amount=2, unit="day", side="before")
    ),
    "GET spaces/<slug:space_id>/facts/<slug:fact_key>/value/": _SMALL_SPACE,
    "GET links/pick/": Ask(query=_holder),
    "GET files/pick/": Ask(query=_holder),
    "POST links/pick/": Ask(query=_holder, body=given(q=HUB)),
    "POST files/pick/": Ask(query=_holder, body=naming("file", "file_id")),
    f"GET {API}agenda": _A_MONTH,
    f"GET {API}occurrences": _A_MONTH,
    f"GET {API}busy": _A_MONTH,
    f"GET {API}free-time": _A_MONTH,
    "GET calendar/year/": _WIDE,
    "GET calendar/year/<day:day>/": _WIDE,
    "GET plan/": _WIDE,
    "GET tasks/": _FILTERED,
    "GET tasks/list/": _FILTERED,
    "GET links/occurrences/": Ask(query=lambda s: {"id": s.event_id, "type": "EVENT", "day": WEEK}),
    "GET projects/<slug:project_id>/sections/rename/": _SECTION,
    "GET spaces/<slug:space_id>/facts/<slug:fact_key>/": _SMALL_SPACE,
    "POST spaces/<slug:space_id>/facts/<slug:fact_key>/": _SMALL_SPACE,
    "POST spaces/<slug:space_id>/facts/<slug:fact_key>/remove/": _SMALL_SPACE,
    "POST spaces/<slug:space_id>/delete/": _SMALL_SPACE,
    "POST spaces/<slug:space_id>/edit/": _edit("/spaces/{s.space_id}/edit/"),
    "POST spaces/<slug:space_id>/add/": fields(text="Call the bank", type="TASK"),
    f"DELETE {API}spaces/<space_id>": _SMALL_SPACE._replace(query=given(contents="keep")),
    f"DELETE {API}projects/<project_id>": _SMALL_PROJECT._replace(query=given(contents="keep")),
    "POST spaces/<slug:space_id>/members/": _INVITING,
    f"POST {API}spaces/<space_id>/members": _INVITING,
    "POST spaces/<slug:space_id>/members/<slug:member_id>/role/": _NEW_ROLE,
    f"PATCH {API}spaces/<space_id>/members/<member_id>": _NEW_ROLE,
    "POST spaces/<slug:space_id>/members/<slug:member_id>/remove/": _OWN_SHARED,
    f"DELETE {API}spaces/<space_id>/members/<member_id>": _OWN_SHARED,
    "POST spaces/<slug:space_id>/invite-links/new/": _OWN_SHARED._replace(
        body=given(**{"link-role": "EDITOR", "link-lifetime": 7})
    ),
    "POST spaces/<slug:space_id>/invite-links/revoke/": _OWN_SHARED,
    "POST spaces/<slug:space_id>/stop-sharing/": _OWN_SHARED._replace(bound=WIDE_BOUND),
    "POST spaces/<slug:space_id>/leave/": Ask(naming("space_id", "joined_id")),
    "POST spaces/<slug:space_id>/invitation/accept/": _INVITED_TO,
    "POST spaces/<slug:space_id>/invitation/decline/": _INVITED_TO,
    "POST spaces/<slug:space_id>/invitation/block/": _INVITED_TO,
    f"POST {API}memberships/<space_id>/accept": _INVITED_TO,
    f"DELETE {API}memberships/<space_id>": _INVITED_TO,
    "POST admin/spaces/<space_id>/owner/": Ask(
        naming("space_id", "ownerless_id"), body=naming("member", "member_id")
    ),
    "POST projects/new/": _PROJECT,
    "POST projects/<slug:project_id>/status/": _PROJECT,
    "POST projects/<slug:project_id>/edit/": _edit(
        "/projects/{s.project_id}/edit/", status="ACTIVE"
    ),
    "POST projects/<slug:project_id>/delete/": _SMALL_PROJECT,
    **{
        f"POST projects/<slug:project_id>/sections/{action}/": _SECTION
        for action in ("rename", "up", "down", "remove")
    },
    "POST calendars/<slug:calendar_id>/": _SMALL_CALENDAR,
    "POST calendars/<slug:calendar_id>/visibility/": fields(is_visible="true"),
    "POST calendars/<slug:calendar_id>/delete/": _SMALL_CALENDAR,
    f"DELETE {API}calendars/<calendar_id>": _SMALL_CALENDAR,
    "POST calendars/subscribe/": Ask(body=naming("feed_url", "feed_url")),
    "POST calendars/<slug:calendar_id>/refresh/": _SUBSCRIPTION,
    f"POST {API}calendars/<calendar_id>/refresh": _SUBSCRIPTION,
    "POST calendar/zone/": fields(zone="Europe/Berlin"),
    "POST events/new/": _EVENT,
    "POST events/<slug:event_id>/duplicate/": _EVENT,
    "POST settings/calendar/": _edit(
        "/settings/calendar/", visible_from_hour=7, visible_until_hour=22, shows_weekends="on"
    ),
    "POST settings/": _edit(
        "/settings/",
        default_tzid="Europe/Berlin",
        first_weekday=0,
        uses_24_hours=True,
        theme="dark",
        default_event_minutes=60,
    ),
    "POST files/<slug:file_id>/edit/": fields(file_name="b.png", date=WEEK, source="UPLOAD"),
    "POST history/<slug:type_name>/<slug:entity_id>/<int:revision>/": fields(version=2),
    f"GET {API}imports/<job_id>/undo": Ask(naming("job_id", "undone_job_id")),
    f"GET {API}calendars/<calendar_id>/refresh": _SUBSCRIPTION,
    "GET calendars/<slug:calendar_id>/refresh/": _SUBSCRIPTION,
    "POST events/<slug:event_id>/edit/": _EVENT._replace(ids=_SINGLE),
    "POST events/<slug:event_id>/move/": Ask(_SINGLE, body=given(**_TIMES)),
    "POST events/<slug:event_id>/alarms/": Ask(_SINGLE, body=given(reminder_minutes=10)),
    f"POST {API}events": fields(startUtc=START, endUtc=END),
    f"PATCH {API}events/<event_id>/future": _FROM,
    f"DELETE {API}events/<event_id>/future": _FROM,
    "POST tasks/add/": _TASK,
    "POST tasks/new/": _TASK,
    "POST tasks/<slug:task_id>/edit/": _TASK,
    "POST tasks/<slug:task_id>/move/": fields(status="IN_PROGRESS"),
    "POST tasks/<slug:task_id>/checklist/": _TICK,
    "POST tasks/<slug:task_id>/snooze/": fields(snoozed_until=_LATER.date()),
    "POST tasks/<slug:task_id>/dependencies/add/": _OTHER_TASK,
    "POST tasks/<slug:task_id>/dependencies/remove/": _OTHER_TASK,
    "POST tasks/<slug:task_id>/reschedule/": fields(**_TIMES),
    "POST tasks/change/date/": Ask(body=lambda s: {"ids": s.task_id, "when": "tomorrow"}),
    "POST tasks/change/place/": Ask(body=lambda s: {"ids": s.task_id, "project_id": ""}),
    "POST tasks/change/assignee/": Ask(body=lambda s: {"ids": s.task_id, "assignee_id": "me"}),
    "POST tasks/change/delete/": Ask(body=naming("ids", "task_id")),
    "POST lessons/forget/": Ask(body=_lesson),
    "POST pins/add/": Ask(body=_pinnable),
    **{f"POST pins/{action}/": Ask(body=_pinned) for action in ("remove", "up", "down")},
    "POST undo/": Ask(_postponed),
    "POST redo/": Ask(_undone),
    "POST tasks/change/": Ask(body=lambda s: {"ids": s.task_id, "priority": 1}),
    f"PATCH {API}tasks": Ask(body=lambda s: {"ids": [s.task_id], "priority": 1}),
    f"PATCH {API}tasks/status": Ask(body=lambda s: {"ids": [s.task_id], "status": "COMPLETED"}),
    f"PATCH {API}tasks/<task_id>/status": fields(status="COMPLETED"),
    f"PATCH {API}tasks/<task_id>/checklist": fields(key=TICK_KEY, isDone=True),
    "POST plan/accept/": Ask(body=_proposal, bound=WIDE_BOUND),
    "POST settings/working-hours/": _edit("/settings/working-hours/", **_NINE_TO_FIVE),
    "POST plan/unfinished/": _WIDE,
    "POST settings/working-hours/<slug:space_id>/": Ask(
        naming("space_id", "small_space_id"), body=given(**_NINE_TO_FIVE)
    ),
    f"POST {API}plans": _WIDE,
    f"POST {API}plans/<plan_id>/accept": _WIDE,
    **{f"POST focus/<slug:task_id>/{it}/": Ask(_on_the_card) for it in ("move", "done", "snooze")},
    "POST focus/<slug:task_id>/split/": Ask(_on_the_card, body=given(steps="One\nTwo\nThree")),
    "POST focus/<slug:task_id>/time/": fields(minutes="50"),
    "POST suggestions/accept/": Ask(body=lambda s: {"shown": s.suggestion_id}),
    "POST suggestions/<slug:suggestion_id>/edit/": fields(s0_title="Edited"),
    "POST settings/assistant/": Ask(body=given(**{f"hide_{topic}": "0.5" for topic in TOPICS})),
    "POST focus/pause/": Ask(_on_the_card),
    f"PUT {API}queue": Ask(body=lambda s: {"orderedTaskIds": [s.task_id], "activeIndex": 0}),
    f"POST {API}timer/start": Ask(body=naming("taskId", "task_id")),
    f"PUT {API}tasks/<task_id>/time": fields(spentMinutes=50),
    "POST blocks/new/": Ask(body=lambda s: _TIMES | {"task": s.task_id}),
    "POST blocks/new/<slug:task_id>/": fields(**_WHEN, minutes=30),
    "POST blocks/<slug:block_id>/move/": fields(**_TIMES),
    f"POST {API}blocks": Ask(
        body=lambda s: {"taskId": s.task_id, "startUtc": START, "endUtc": END}
    ),
    "POST reminders/new/": fields(**_WHEN),
    "POST reminders/<slug:reminder_id>/edit/": fields(**_WHEN),
    "POST reminders/<slug:reminder_id>/snooze/": fields(**_WHEN),
    "POST reminders/<slug:reminder_id>/reopen/": Ask(_finished, body=given(version="")),
    "POST alerts/<slug:notification_id>/snooze/": fields(**_WHEN),
    f"POST {API}reminders": fields(triggerUtc=format_moment(_LATER)),
    f"POST {API}reminders/<reminder_id>/snooze": _UNTIL,
    f"POST {API}notifications/<notification_id>/snooze": _UNTIL,
    "POST notes/<slug:note_id>/tick/": _TICK,
    "POST notes/<slug:note_id>/card/tick/": _TICK,
    "POST notes/<slug:note_id>/task/": _TICK,
    "POST links/targets/": fields(link=HUB),
    "GET notes/templates/series/": Ask(query=lambda s: {"type": "EVENT", "id": s.event_id}),
    "POST notes/templates/series/": Ask(
        query=lambda s: {"type": "EVENT", "id": s.event_id},
        body=naming("template", "note_template_id"),
    ),
    "POST notes/autosave/": Ask(body=_draft),
    "POST notes/take/": Ask(query=lambda s: {"type": "EVENT", "id": s.single_id}),
    "POST awaited-note/": Ask(query=lambda s: {"title": unique()}),
    "POST unlink/<slug:item_type>/<slug:item_id>/": Ask(query=_picked_link),
    "GET quick-add/title/": Ask(query=given(text="Lunch Friday 1pm at Luigi's", type="EVENT")),
    f"POST {API}phrases": fields(text="Lunch every Friday 1pm CET at Luigi's alert 15 min"),
    "POST quick-add/": fields(text=f"Read [[{HUB}]] tomorrow at 9"),
    "POST files/<slug:file_id>/reading/correct/": fields(label="Meter", value="7", version=0),
    f"PATCH {API}files/<file_id>/extraction": fields(userEdits={"Meter": "7"}),
    "POST files/upload/": Ask(file=_PICTURE),
    f"POST {API}files": Ask(file=_PICTURE),
    "POST files/<slug:file_id>/detach/": Ask(query=_attached),
    "POST import/": [Ask(file=_CALENDAR), Ask(file=("a.csv", TABLE), label="with a preview")],
    f"POST {API}imports": Ask(file=_CALENDAR),
    "POST invitations/": Ask(file=_CALENDAR),
    "POST settings/notifications/ntfy/": Ask(
        body=lambda s: {"url": s.standing.web_server.serve("/") + "topic"}
    ),
    "POST settings/notifications/webhook/": _ADDRESS,
    "POST admin/users/new/": Ask(body=naming("username", "user_name")),
    "POST admin/users/<user_id>/delete/": Ask(body=naming("username", "user_name")),
    "GET admin/spaces/<space_id>/quota/": Ask(naming("space_id", "ownerless_id")),
    "POST admin/spaces/<space_id>/quota/": Ask(naming("space_id", "ownerless_id")),
    "POST admin/storage/": fields(megabytes=1000),
    "POST logout/": Ask(_another_session),
    f"GET {DAV}": _dav("{s.member}"),
    f"PUT {DAV}": _dav("{s.collection}{new}.ics", ics("{new}")),
    f"DELETE {DAV}": _dav("{s.member}"),
    f"COPY {DAV}": _dav("{s.member}"),
    f"MOVE {DAV}": _dav("{s.member}"),
    f"MKCALENDAR {DAV}": _dav("{s.home}{new}/"),
    f"MKCOL {DAV}": _dav("{s.home}{new}/", xml("D:mkcol", _AS_CALENDAR)),
    f"PROPPATCH {DAV}": _dav("{s.collection}", xml("D:propertyupdate", _RENAME)),
    f"PROPFIND {DAV}": [
        _dav("{s.home}", label="the home"),
        _dav("{s.collection}", _LISTING, "the calendar", WIDE_BOUND),
        _dav("{s.home}tasks/", _LISTING, "the tasks", WIDE_BOUND),
        _dav("{s.home}plan/", _LISTING, "the plan", WIDE_BOUND),
    ],
    f"REPORT {DAV}": [
        _report("C:calendar-query", prop("D:getetag", "C:calendar-data") + _EVENTS_IN_RANGE),
        _report(
            "C:calendar-multiget", prop("C:calendar-data") + "<D:href>/dav/{s.member}</D:href>"
        ),
        _report("C:free-busy-query", _RANGE),
        _report("D:sync-collection", f"<D:sync-token/>{_ETAGS}", bound=WIDE_BOUND),
    ],
}
