"""An account with every kind of item, and a way to compare it with its copy."""

import json
from datetime import UTC, datetime, timedelta
from io import BytesIO
from zipfile import ZipFile

from calendar_app.actions.calendars import create_calendar
from calendar_app.alarms.notifications import Snooze
from calendar_app.repositories import events
from habits_app.week.block import create_block as create_habit_block
from nexus_site.accounts.preferences import change_preferences
from nexus_site.core.reference import Target
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.features.export.exporter import Export, all_exporters
from nexus_site.features.export.item_import import ID
from nexus_site.features.export.writing import write_zip
from nexus_site.features.extraction.lessons.lesson import Lesson
from nexus_site.features.files.actions import add_file
from nexus_site.features.pins.actions import pin_item
from nexus_site.lib.documents.sender_marks import SenderMarks
from nexus_site.lib.ical.times import moment_text
from nexus_site.lib.moments import format_moment
from notes_app.note import Note
from tests.access import booking_routes, mail_routes
from tests.support.app import Api, run_worker
from tests.support.files import picture
from tests.support.ical import import_file, vcalendar, vevent, zipped

LONG_AGO = datetime(2020, 2, 3, 4, 5, tzinfo=UTC)
CLUB = vcalendar(
    vevent("UID:choir", "RRULE:FREQ=WEEKLY", "X-SEAT:12", "DESCRIPTION:Bring [[Plan]]"),
    vevent("UID:choir", "SUMMARY:Moved", "RECURRENCE-ID:20270329T170000Z"),
    vevent("UID:lone", "SUMMARY:No series", "RECURRENCE-ID:20270329T170000Z"),
    "BEGIN:VTODO\r\nUID:todo\r\nSUMMARY:Tune\r\nX-KEY:A\r\nEND:VTODO",
)
save = use_case(lambda work, entity: work.save(entity, keeps_time=True))


def fill(viewer):
    api = Api(viewer)
    change_preferences(viewer, default_tzid="Asia/Tokyo", theme="dark")
    viewer.refresh()
    import_file(viewer, CLUB)
    series = next(event for event in events.every(viewer) if event.is_master)
    create_calendar(viewer, name="Feed", feed_url="https://me:feed-password@feed.invalid/a.ics")

    def create(path, **fields):
        return api.ok("POST", path, fields)["id"]

    card = {"label": "Card", "value": "1234", "isMasked": True, "expiresOn": str(viewer.today)}
    space = create("spaces", title="Home", facts=[{"label": "Door", "value": "80 cm"}, card])
    anchor = {"type": "EVENT", "id": series.id, "offsetMinutes": -60}
    project = create("projects", title="Move", spaceId=space, budget={"amount": "10.50"})
    saved = create("filters", title="Moving", projectIds=[project], flags=["overdue"])
    pin_item(Viewer.load(viewer.user_id), "FILTER", saved)
    first = create("tasks", title="=1+1", projectId=project, section="Soon", labels=["a"])
    later = create("tasks", title="Pack", parentId=first, anchor=anchor)
    api.ok("PATCH", f"tasks/{first}", {"dependsOn": [create("tasks", title="Boxes")]})
    create("blocks", taskId=later, startUtc="2027-03-22T09:00:00Z", endUtc="2027-03-22T10:00:00Z")
    api.ok("PUT", f"tasks/{later}/time", {"spentMinutes": 50})
    past = format_moment(viewer.now - timedelta(hours=1))
    create("reminders", title="Rang", triggerUtc=past, about={"type": "TASK", "id": first})
    create("notes", title="Plan", body="[[Renamed later]]", journalDate="2027-03-22")
    create("note-templates", title="Daily", body="# {{date}}", tags=["log"], isForJournals=True)
    renamed = create("notes", title="Renamed later")
    api.ok("PATCH", f"notes/{renamed}", {"title": "plan"})
    viewer.refresh()
    image = add_file(viewer, picture(), "a photo.png", attached_to=[Target(type="SPACE", id=space)])
    body = f"{image.markdown} [[Plan|the plan]] [[Pack^task:{later}]] `[[Plan]]` [[Nothing]]"
    links = [Target(type="EVENT", id=series.id, recurrence_id="2027-03-29T17:00:00Z")]
    times = {"created_at": LONG_AGO, "updated_at": LONG_AGO}
    note = save(viewer, Note(title="../Old: one?", body=body, links=links, **times))
    expiry = {"expires_on": "2040-01-01", "notice_days": None}
    add_file(viewer, b"", "Thumbs.db", attached_to=[Target(type="NOTE", id=note.id)], **expiry)
    home, marks = Target(type="SPACE", id=space), SenderMarks(name="water", ibans=("1a2b",))
    lesson = {"aspect": "HOME", "subject": "SPACE", "sender": "Water", "paper_id": note.id}
    save(viewer, Lesson(**lesson, marks=marks, home=home))
    habit = create("habits", title="Run", target=5, description="See [[Plan]]", spaceId=space)
    api.ok("PUT", f"habits/{habit}/checkins/2020-02-03", {"note": "=1+1", "pictureId": image.id})
    api.ok("PATCH", f"habits/{habit}", {"weekdays": [0, 3]})
    create_habit_block(viewer.refreshed(), habit, "2031-03-03T09:00:00Z", "2031-03-03T10:00:00Z")
    booking_routes.answered_poll(viewer)
    create("booking-pages", title="Call", spaceId=space, questions=[{"label": "Why?"}])
    films = create("lists", title="Films", description="For [[Plan]]", spaceId=space)
    film = create(f"lists/{films}/items", title="Alien", year=1979, genres=["Horror"], rating=4.5)
    create(f"lists/{films}/items/{film}/evenings", startUtc="2020-02-03T11:00:00Z")
    mail_routes.fill(viewer, api, "Pumps")
    start, until = series.start_utc, viewer.now + timedelta(days=1)
    snooze_id = f"{series.id}_{moment_text(start)}"
    save(viewer, Snooze(id=snooze_id, event_id=series.id, starts_at=start, until=until))
    run_worker()
    viewer.refresh()


def exported(viewer, space_id=None):
    viewer.refresh()
    file = BytesIO()
    list(write_zip(Export(viewer, space_id), file))
    return file.getvalue()


def members(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(data, path, edit):
    contents = members(data)
    parsed = json.loads(contents[path])
    edit(parsed)
    return zipped(contents | {path: json.dumps(parsed)})


def stored(viewer):
    viewer.refresh()
    return [item for each in all_exporters() for item in each.repository.every(viewer.personal)]


def likeness(viewer):
    """Every stored field, with each id as the place in which it first appears."""
    items = [item for each in all_exporters() for item in each.items(viewer.personal)]
    assert len(items) == len(stored(viewer))
    places = {}
    texts = (
        item.model_dump_json(
            exclude={"version": True, "rank": True, "project_rank": True, "mentions": True}
            | {"feed_url": True, "store_id": True, "recorded_at": True, "ical": {"as_of"}}
        )
        for item in items
    )
    return [ID.sub(lambda id_: str(places.setdefault(id_[0], len(places))), it) for it in texts]
