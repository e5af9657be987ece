"""An account that has been in use for a while. Older history is never read, so it is left out."""

from datetime import timedelta

from calendar_app.actions.events import create_event
from nexus_site.core.notifications import Notice, mark_all_seen, notify
from nexus_site.core.use_case import in_chunks
from notes_app.actions import create_note
from tasks_app.tasks.actions import create_task
from tests.support.users import new_viewer

SENTENCE = "Go through the open points, and agree on who does what. "


def used_account(inputs):
    """Its calendar is full from two weeks ago to three weeks ahead."""
    viewer = new_viewer("typical")
    morning = viewer.now.replace(hour=7, minute=0, second=0, microsecond=0)

    def add(create, many):
        in_chunks(viewer, many, lambda work, fields: create(work, **fields))

    def event(day, hour):
        start = morning + timedelta(days=day, hours=hour % 12)
        return {"title": "Review of the launch plan", "start_utc": start, "location": "Room 2"}

    def task(number, status):
        due = viewer.today + timedelta(days=number % 14) if number % 2 else None
        return {"title": f"Send the draft, part {number}", "status": status, "due_utc": due}

    def tell(work, number):
        due = morning - timedelta(hours=number + 1)
        notify(work, create_note(work, **note(number)), Notice("Call the dentist"), due)

    def note(number):
        return {"title": f"Meeting {number}", "body": SENTENCE * 5, "is_pinned": number < 3}

    add(create_event, [event(day, n) for day in range(-14, 21) for n in range(inputs.events)])
    add(create_event, [event(-n, n) | {"rrule": "FREQ=WEEKLY"} for n in range(inputs.series)])
    open_statuses = ["BACKLOG"] * 7 + ["IN_PROGRESS"]
    add(create_task, [task(n, open_statuses[n % 8]) for n in range(inputs.open_tasks)])
    add(create_task, [task(n, "COMPLETED") for n in range(60)])
    # Enough of each to fill any page of them.
    in_chunks(viewer, range(40), tell)
    mark_all_seen(viewer)
    return viewer
