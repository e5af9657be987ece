"""Why a task is the one to do, in a short sentence, and what limits the time for it."""

from nexus_site.core.entry import Entry
from nexus_site.core.history_words import mid_sentence
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Window, local_date, resolve
from nexus_site.reads.agenda import agenda_of
from nexus_site.reads.timeline import rows_near
from nexus_site.web import formats
from tasks_app.focus.order import PlanOrder
from tasks_app.models.block import TimeBlock
from tasks_app.models.task import Priority, Status, Task


def reason_for(plan: PlanOrder, task: Task) -> str:
    viewer, block = plan.viewer, plan.blocks.get(task.id)
    if block and local_date(block.start_utc, viewer.zone) <= viewer.today:
        return _todays_block(viewer, block)
    if task.due_utc and task.is_overdue(viewer.now, viewer.zone):
        return f"Overdue: it was due {mid_sentence(formats.when(task.due_utc, viewer))}"
    due = task.due_utc and f"Due {mid_sentence(formats.when(task.due_utc, viewer))}"
    if due and task.due_utc and local_date(task.due_utc, viewer.zone) == viewer.today:
        return due
    if block:
        return f"Planned for {mid_sentence(formats.when(block.start_utc, viewer))}"
    if (other := plan.needed_for.get(task.id)) and other.id != task.parent_id:
        return f"“{other.title}” waits for it"
    if due:
        return due
    if task.is_chosen_by(plan.last_day):
        return "You chose it for this week"
    if task.status is Status.IN_PROGRESS:
        return "You have started it"
    if task.priority < Priority.NORMAL:
        return f"Its priority is {task.priority.label.lower()}"
    return "The next step" if other else "Next on your board"


def is_for_today(plan: PlanOrder, task: Task) -> bool:
    """It has a block today or is due by tonight, or is needed for a task of which that is so."""
    viewer, block, other = plan.viewer, plan.blocks.get(task.id), plan.needed_for.get(task.id)
    moments = filter(None, (task.due_utc, block.start_utc if block else None))
    if any(local_date(moment, viewer.zone) <= viewer.today for moment in moments):
        return True
    return other is not None and _is_pressing(plan, other)


def _is_pressing(plan: PlanOrder, task: Task) -> bool:
    while later := plan.needed_for.get(task.id):
        task = later
    return is_for_today(plan, task)


def _todays_block(viewer: Viewer, block: TimeBlock) -> str:
    start, end = (formats.clock(moment, viewer) for moment in block.span)
    if block.end_utc <= viewer.now:
        return f"It was planned for {start} today"
    if block.start_utc <= viewer.now:
        return f"Planned for now, until {end}"
    return f"Planned for {start} today"


def next_meeting(viewer: Viewer) -> Entry | None:
    """The next of today's that takes up time and has not begun."""
    today = Window(viewer.today, 1, viewer.zone)
    near = rows_near(viewer, today, only_bookings=True)
    entries = agenda_of(viewer, near, today, only_bookings=True).entries
    meetings = (it for it in entries if it.is_busy and not (it.is_all_day or it.is_block))
    return next((it for it in meetings if resolve(it.start, viewer.zone) > viewer.now), None)
