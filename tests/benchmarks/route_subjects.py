"""What a route's address or input can name. Each is made when it is first asked for."""

import re
from datetime import timedelta
from functools import cached_property
from urllib.parse import quote
from uuid import uuid4

from habits_app.week.block import create_block
from nexus_site.accounts import administration, throttle, tokens, users
from nexus_site.core.actor import Role
from nexus_site.core.connection import table
from nexus_site.core.space import Fact
from nexus_site.core.timers import timers_through
from nexus_site.core.viewer import Viewer
from nexus_site.features.sharing.invitations import invite
from nexus_site.features.sharing.invite_links import make_link
from nexus_site.features.suggestions.actions import suggest
from nexus_site.features.suggestions.suggestion import ActionStep
from nexus_site.lib.markdown.checklists import checklist_items
from nexus_site.lib.moments import format_moment, utc_now
from tests.benchmarks.booking_requests import BookingSubjects
from tests.benchmarks.community_requests import CommunitySubjects
from tests.benchmarks.filling import WEEK
from tests.benchmarks.habit_requests import PAST_DAY
from tests.benchmarks.linked_accounts import HUB, LONG_NOTE, PROJECT, SPACE
from tests.benchmarks.list_requests import ListSubjects
from tests.benchmarks.mail_requests import MailSubjects
from tests.benchmarks.stake_requests import TERMS
from tests.support.dav import ics
from tests.support.files import picture
from tests.support.server import wait_until
from tests.support.sharing import shared_space
from tests.support.users import new_viewer

TEXT = f"- [ ] Read [[{HUB}]]"
TICK_KEY = checklist_items(TEXT)[0].key
START, END = f"{WEEK}T09:00:00Z", f"{WEEK}T10:00:00Z"
TABLE = b"Subject,Start Date\nParty,2027-02-01\n"


def unique():
    return uuid4().hex[:12]


def wait_for_worker():
    def is_idle():
        now = utc_now()
        return all(timer.due_at > now for timer in timers_through(now))

    wait_until(is_idle, seconds=300)


class Standing:
    """The account's large items, and one of each kind to write to."""

    def __init__(self, visitor, web_server):
        self.visitor, self.web_server = visitor, web_server
        self.user_id = users.named(visitor.user.name).id
        self.hub_id, self.long_note_id, self.project_id, self.space_id = (
            visitor.api(f"search?q={title.replace(' ', '+')}").json["items"][0]["id"]
            for title in (HUB, LONG_NOTE, PROJECT, SPACE)
        )
        self.shared_space_id = Viewer.load(self.user_id).shared_id_of(self.space_id)
        calendars = visitor.api("calendars").json["items"]
        self.calendar_id = max(calendars, key=lambda it: it["spaceId"] == self.space_id)["id"]
        own = Subjects(self)
        self._written = [f"tasks/{own.task_id}", f"notes/{own.note_id}", f"events/{own.single_id}"]

    def write(self):
        """So that no answer comes from a cache that a write would have emptied."""
        for path in self._written:
            self.visitor.api(path, "PATCH", {"title": unique()})


def _made(collection, fields=lambda subjects: {}):
    return cached_property(lambda subjects: subjects.make(collection, **fields(subjects)))


class Subjects(BookingSubjects, CommunitySubjects, ListSubjects, MailSubjects):
    userId, day, recurrence_id, choice = "me", WEEK, f"{WEEK + timedelta(1)}T09:00:00Z", "tomorrow"  # noqa: N815
    kind, type_name, item_type, fact_key = "task", "note", "NOTE", Fact(label="Door").key
    request_id = token = "unknown"

    def __init__(self, standing):
        self.standing, self.visitor, self._paths = standing, standing.visitor, []
        self.project_id, self.space_id = standing.project_id, standing.space_id
        self.calendar_id = standing.calendar_id

    @property
    def address(self):
        return f"tasks/{self.task_id}/"

    @property
    def _calendar(self):
        return {"calendarId": self.calendar_id}

    def make(self, collection, **fields):
        made = self.visitor.api(collection, "POST", {"title": unique(), "name": unique()} | fields)
        self._paths.append(f"{collection}/{made.json['id']}")
        return made.json["id"]

    def after(self, path, method="POST", data=None):
        return self.visitor.api(path, method, data)

    def remove(self):
        """So that the account keeps its size. The action may have removed some itself."""
        for path in reversed(self._paths):
            self.visitor.api(path, "DELETE", statuses=(200, 202, 204, 404))

    task_id = _made("tasks", lambda s: {"description": TEXT, "projectId": s.project_id})
    filter_id = _made("filters")
    other_task_id = _made("tasks", lambda s: {"spaceId": s.space_id})
    note_template_id = _made("note-templates", lambda s: {"body": TEXT})
    note_id = _made("notes", lambda s: {"body": TEXT, "spaceId": s.space_id})
    single_id = _made("events", lambda s: {"startUtc": START, "endUtc": END} | s._calendar)
    event_id = _made(
        "events", lambda s: {"startUtc": START, "endUtc": END, "rrule": "FREQ=DAILY"} | s._calendar
    )
    reminder_id = _made("reminders", lambda s: {"triggerUtc": "2099-01-01T09:00:00Z"})
    block_id = _made("blocks", lambda s: {"taskId": s.task_id, "startUtc": START, "endUtc": END})
    comment_id = _made(
        "comments", lambda s: {"about": {"type": "TASK", "id": s.task_id}, "body": TEXT}
    )
    emoji, topic = quote("👍"), "mention"
    small_calendar_id = _made("calendars")
    small_project_id = _made("projects", lambda s: {"sections": ["Now", "Later"]})
    small_space_id = _made("spaces", lambda s: {"facts": [{"label": "Door"}]})
    subscription_id = _made("calendars", lambda s: {"feedUrl": s.feed_url})
    shared_type, shared_id = "SPACE", property(lambda self: self.small_space_id)
    movable_id = property(lambda self: self.task_id)
    item_id = entity_id = property(lambda self: self.note_id)

    date = PAST_DAY

    @cached_property
    def challenge_id(self):
        return self.after(f"habits/{self.habit_id}/challenges", data=TERMS).json["id"]

    @cached_property
    def habit_id(self):
        made = self.make("habits", description=TEXT, visibility="SITE")
        self.after(f"habits/{made}/checkins/{PAST_DAY}", "PUT", {"value": 2})
        return made

    @cached_property
    def habit_block_id(self):
        habit_id = self.habit_id
        return create_block(Viewer.load(self.standing.user_id), habit_id, START, END).id

    @cached_property
    def plan_id(self):
        return self.after("plans", data={}).json["id"]

    @cached_property
    def suggestion_id(self):
        step = ActionStep(action="edit_task", input={"taskId": self.task_id, "title": unique()})
        offer = {"topic": "task", "summary": "Rename it", "steps": [step], "confidence": 0.9}
        return suggest(Viewer.load(self.standing.user_id), **offer).id

    @cached_property
    def feed_url(self):
        return self.standing.web_server.serve(f"/{unique()}.ics", ics("fed").encode())

    @cached_property
    def destination_id(self):
        self.visitor.save("/settings/notifications/webhook/", {"url": self.feed_url}, (200, 204))
        return "webhook"

    @cached_property
    def file_id(self):
        made = self.visitor.upload("/api/v1/users/me/files", "a.png", picture()).json
        self._paths.append(f"files/{made['id']}")
        return made["id"]

    @cached_property
    def job_id(self):
        made = self.visitor.upload("/api/v1/users/me/imports", "a.ics", ics(unique()).encode())
        wait_for_worker()
        return made.json["id"]

    @cached_property
    def undone_job_id(self):
        job_id = Subjects(self.standing).job_id
        self.after(f"imports/{job_id}/undo")
        wait_for_worker()
        return job_id

    @cached_property
    def upload_id(self):
        answer = self.visitor.upload("/import/", "a.csv", TABLE)
        wait_for_worker()
        return re.search(r"/import/preview/([\w-]+)/", f"{answer.headers}")[1]

    @cached_property
    def export_id(self):
        made = self.after("exports").json
        wait_for_worker()
        return made["id"]

    @cached_property
    def ringing_id(self):
        made = self.make("reminders", triggerUtc=format_moment(utc_now() - timedelta(seconds=5)))
        wait_for_worker()
        return made

    @cached_property
    def notification_id(self):
        assert self.ringing_id
        return self.after("notifications", "GET").json["items"][0]["id"]

    @cached_property
    def trash_id(self):
        self.after(f"notes/{self.make('notes')}", "DELETE")
        return self.after("trash", "GET").json["items"][0]["id"]

    @cached_property
    def revision(self):
        self.after(f"notes/{self.note_id}", "PATCH", {"body": unique()})
        return self._last_change(self.standing.shared_space_id)["revision"]

    @cached_property
    def undo_id(self):
        assert self.revision
        return self._last_change()["undoId"]

    def _last_change(self, shared_space_id=None):
        number = Viewer.load(self.standing.user_id).within(shared_space_id).revision.number
        in_space = f"&spaceId={shared_space_id}" if shared_space_id else ""
        return self.after(f"changes?since={number - 1}{in_space}", "GET").json["items"][-1]

    @cached_property
    def token_id(self):
        name = unique()
        tokens.create(self.standing.user_id, name)
        return next(each.id for each in tokens.of_user(self.standing.user_id) if each.name == name)

    @cached_property
    def user_name(self):
        return f"guest-{unique()}"

    @cached_property
    def user_id(self):
        new_viewer(self.user_name)
        return users.named(self.user_name).id

    @cached_property
    def own_shared_id(self):
        """A space that the account owns, with `member_id` as an editor."""
        # The walk invites more often than a person may.
        table().delete(throttle.for_invitations(self.standing.user_id)[0].key)
        space_id = shared_space(Viewer.load(self.standing.user_id), editors=[self._other])
        self._paths.append(f"spaces/{space_id}")
        return space_id

    @cached_property
    def member_id(self):
        return self._other.user_id

    @cached_property
    def invited_to_id(self):
        space_id = shared_space(self._other)
        invite(self._other, space_id, self.visitor.user.name, Role.EDITOR)
        self._paths.append(f"memberships/{space_id}")
        return space_id

    @cached_property
    def joined_id(self):
        self.after(f"memberships/{self.invited_to_id}/accept")
        return self.invited_to_id

    @cached_property
    def ownerless_id(self):
        owner = new_viewer(f"guest-{unique()}")
        space_id = shared_space(owner, editors=[self._other])
        administration.disable(users.get(self.standing.user_id), users.get(owner.user_id))
        return space_id

    @cached_property
    def link_secret(self):
        space_id = shared_space(self._other)
        self._paths.append(f"memberships/{space_id}")
        return make_link(self._other, space_id, Role.EDITOR, timedelta(days=1))

    @cached_property
    def _other(self):
        return new_viewer(f"guest-{unique()}")

    @cached_property
    def secret(self):
        made = self.after(f"calendars/{self.calendar_id}/publication").text
        return re.search(r"/published/([\w-]+)\.ics", made)[1]

    @property
    def home(self):
        return f"calendars/{self.visitor.user.name}/"

    @cached_property
    def collection(self):
        return f"{self.home}{self.calendar_id}/"

    @cached_property
    def member(self):
        path = f"{self.collection}{unique()}.ics"
        self.visitor.dav("PUT", f"/dav/{path}", ics(unique()))
        return path
