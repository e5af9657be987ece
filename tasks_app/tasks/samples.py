"""The tasks of the sample week."""

from nexus_site.core.work import Work
from nexus_site.lib.moments import DAY
from tasks_app.models.task import Status
from tasks_app.tasks.actions import add_dependency, create_task

# The title, the priority, the labels, the effort, and the days from today until it is due.
_COLUMNS: dict[Status, list[tuple[str, int, str, int, int | None]]] = {
    Status.BACKLOG: [
        ("Send invoice", 1, "Admin", 30, -1),
        ("Read proofs", 2, "Print", 15, 0),
        ("Publish the press kit", 2, "Launch", 120, 5),
        ("Draft help articles", 3, "Copy Web", 180, 8),
        ("Renew domain", 3, "Admin", 30, 2),
        ("Book a room for the design team offsite", 4, "Design", 30, None),
        ("Tidy the asset library", 5, "Design", 90, None),
    ],
    Status.IN_PROGRESS: [
        ("Write launch post", 1, "Launch Copy", 90, 0),
        ("Fix sign-up form", 2, "Web", 120, -2),
        ("Edit pricing copy", 2, "Copy", 90, 2),
        ("Check redirects", 3, "Web Launch", 90, 3),
        ("Pick photos", 3, "Design", 60, 1),
    ],
    Status.COMPLETED: [
        ("Audit site navigation", 2, "Design Web", 90, -2),
        ("Share design tokens", 3, "Design", 60, None),
        ("Order poster samples", 4, "Print", 30, None),
    ],
    Status.ARCHIVED: [("Compare newsletter tools", 4, "Admin", 60, None)],
}
_DESCRIPTIONS = {
    "Write launch post": (
        "Open with **what is new for readers**, and keep it to one screen. "
        "It will live at `/blog/launch`.\n\n"
        "- [x] List the three biggest changes\n- [x] Take a screenshot of each\n"
        "- [ ] Write a draft\n- [ ] Say where to send feedback"
    ),
    "Edit pricing copy": "It must land before the freeze in the [[Launch plan]].",
    "Fix sign-up form": (
        "On a slow connection the button can be pressed **twice**.\n\n"
        "- [x] Reproduce it\n- [x] Disable the button while it sends\n- [ ] Add a test"
    ),
}
_WAITS_FOR = {"Publish the press kit": "Pick photos", "Check redirects": "Renew domain"}
_RULES = {"Send invoice": "FREQ=MONTHLY"}


def save_sample_tasks(work: Work) -> None:
    ids = {}
    for status, rows in _COLUMNS.items():
        for title, priority, labels, effort_minutes, days in rows:
            ids[title] = create_task(
                work,
                title=title,
                description=_DESCRIPTIONS.get(title, ""),
                status=status,
                priority=priority,
                labels=labels.split(),
                effort_minutes=effort_minutes,
                due_utc=None if days is None else work.today + DAY * days,
                rrule=_RULES.get(title),
            ).id
    for title, other in _WAITS_FOR.items():
        add_dependency(work, ids[title], ids[other])
