"""One of everything, for someone else to try to reach."""

import re
from datetime import timedelta
from io import BytesIO

from nexus_site.accounts import tokens
from nexus_site.core.reference import Target
from nexus_site.core.space import Fact
from nexus_site.core.viewer import Viewer
from nexus_site.features.assistant.asking import enqueue
from nexus_site.features.assistant.uses import ModelQuestion
from nexus_site.features.channels.actions import set_up
from nexus_site.features.channels.destination import Channel
from nexus_site.features.export.actions import start_export
from nexus_site.features.files.actions import add_file
from nexus_site.features.imports.actions import start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.waiting import hold_upload
from nexus_site.features.pins.actions import pin_item
from nexus_site.lib.moments import format_moment
from tasks_app.assistant.steps import break_into_steps
from tests.access import booking_routes, habit_routes, list_routes, mail_routes, stake_routes
from tests.suggestions.helpers import step, suggested
from tests.support.app import Api, run_worker
from tests.support.files import picture

SECRET = "Private words"
CALENDAR_FILE = b"BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270322\nEND:VEVENT\nEND:VCALENDAR\n"
CALENDAR_TABLE = b"Subject,Start Date\nParty,1/2/2027\n"


def fill(viewer, text=SECRET):
    """Returns a value for each parameter that a route can have."""
    api = Api(viewer)
    now = format_moment(viewer.now)
    earlier = format_moment(viewer.now - timedelta(seconds=5))
    hour_ago = format_moment(viewer.now - timedelta(hours=1))

    def create(path, **fields):
        lines = dict.fromkeys(["title", "name", "location"], text)
        lists = {"tags": [text], "labels": [text]}
        markdown = dict.fromkeys(["body", "description", "note"], f"- [ ] {text} [[{text}]]")
        return api.ok("POST", path, lines | lists | markdown | fields)["id"]

    calendar_id = create("calendars")
    values = {
        "calendar_id": calendar_id,
        "event_id": create("events", calendarId=calendar_id, startUtc=now, rrule="FREQ=DAILY"),
        "task_id": create("tasks", dueUtc=now),
        "reminder_id": create("reminders", triggerUtc=earlier),
        "note_id": create("notes"),
        "note_template_id": create("note-templates"),
        "upload_id": hold_upload(viewer, Upload(text, BytesIO(CALENDAR_TABLE))).id,
        "job_id": start_import(viewer, Upload(text, BytesIO(CALENDAR_FILE))).id,
    }
    values["space_id"] = create("spaces", facts=[{"label": text}])
    values |= list_routes.fill(viewer, text)
    values |= booking_routes.fill(viewer, api, text)
    values |= habit_routes.fill(viewer, api, text)
    values |= mail_routes.fill(viewer, api, text)
    values |= stake_routes.fill(viewer, api, values["habit_id"])
    values["filter_id"] = create("filters")
    pin_item(Viewer.load(viewer.user_id), "SPACE", values["space_id"])
    values["fact_key"] = Fact(label=text).key
    values["project_id"] = create("projects", sections=[text], deadline=str(viewer.today))
    api.ok("PATCH", f"tasks/{values['task_id']}", {"projectId": values["project_id"]})
    values["block_id"] = create("blocks", taskId=values["task_id"], startUtc=hour_ago, endUtc=now)
    values["comment_id"] = create("comments", about={"type": "TASK", "id": values["task_id"]})
    holder = Target(type="NOTE", id=values["note_id"])
    details = {"title": text, "tags": [text], "attached_to": [holder]}
    values["file_id"] = add_file(Viewer.load(viewer.user_id), picture(), text, **details).id
    api.ok("DELETE", f"notes/{create('notes')}")
    values |= {"type_name": "note", "entity_id": create("notes")}
    api.ok("PATCH", f"notes/{values['entity_id']}", {"body": text})
    viewer.refresh()
    values["revision"] = viewer.revision.number
    asked = ModelQuestion(subject_id=values["task_id"], text=text)
    values["request_id"] = enqueue(viewer, break_into_steps, asked).id
    values["export_id"] = start_export(viewer).id
    run_worker()
    viewer.refresh()
    set_up(viewer, Channel.EMAIL)
    words = dict.fromkeys(["summary", "reasoning", "quote"], text)
    values["suggestion_id"] = suggested(viewer, step("create_task", title=text), **words).id
    return values | {
        "trash_id": api.ok("GET", "trash")["items"][0]["id"],
        "destination_id": Channel.EMAIL,
        "notification_id": api.ok("GET", "notifications")["items"][0]["id"],
        "token_id": tokens.of_user(viewer.user_id)[0].id,
        "undo_id": api.ok("GET", "changes")["items"][1]["undoId"],
        "user_id": viewer.user_id,
        "member_id": viewer.user_id,
        "plan_id": api.ok("POST", "plans", {})["id"],
        "recurrence_id": now,
        "day": viewer.today,
        "kind": "task",
        "address": f"tasks/{values['task_id']}/",
        "movable_id": values["task_id"],
        "choice": "tomorrow",
        "emoji": "👍",
        "topic": "mention",
        "shared_type": "PROJECT",
        "shared_id": values["project_id"],
        "item_type": "NOTE",
        "item_id": values["note_id"],
        "userId": "me",
    }


def path_of(route, values):
    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda match: str(values[match[1]]), route)
