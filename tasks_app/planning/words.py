"""A proposal as the user reads it."""

from collections import defaultdict
from datetime import date
from itertools import groupby
from typing import NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Moment, format_moment, is_day, local_date, resolve
from nexus_site.web.formats import clock, duration, full_day
from tasks_app.planning.plan import Placement, Reason, Setback
from tasks_app.planning.proposal import Proposal
from tasks_app.tasks.task import Task

_SENTENCES = {
    Reason.NO_ROOM: "No room for {minutes}.",
    Reason.STARTS_LATER: "{start}.",
    Reason.WAITS: "Waits for “{blocker}”, which this plan does not finish.",
    Reason.TOO_MANY_BLOCKS: "{minutes} is left out, as it has all the blocks that a task can.",
    Reason.OVERDUE: "Due {due}, before this plan begins.",
    Reason.LATE: "Too little free time before it is due ({due}).",
    Reason.LATE_START: "It cannot start before it is due ({due}).",
    Reason.LATE_DEPENDENCY: "“{blocker}” is not finished before this is due ({due}).",
    Reason.LATE_BLOCK: "One of its blocks ends after it is due ({due}).",
    Reason.OUT_OF_ORDER: "It has a block before “{blocker}” is finished.",
}
_HEADINGS = {
    "Will be late": {
        Reason.OVERDUE,
        Reason.LATE,
        Reason.LATE_START,
        Reason.LATE_DEPENDENCY,
        Reason.LATE_BLOCK,
    },
    "Out of order": {Reason.OUT_OF_ORDER},
    "Does not fit": {Reason.NO_ROOM, Reason.WAITS, Reason.TOO_MANY_BLOCKS},
    "Starts later": {Reason.STARTS_LATER},
}


class Row(NamedTuple):
    task: Task
    start: str
    end: str
    times: str


class Shortfall(NamedTuple):
    task: Task
    sentences: list[str]


def rows_by_day(proposal: Proposal, viewer: Viewer) -> list[tuple[date, list[Row]]]:
    def row(placement: Placement) -> Row:
        start, end = placement.span
        times = f"{clock(start, viewer)}–{clock(end, viewer)}"
        task = proposal.tasks[placement.task_id]
        return Row(task, format_moment(start), format_moment(end), times)

    days = groupby(proposal.placements, lambda each: local_date(each.span.start, viewer.zone))
    return [(day, [row(each) for each in placements]) for day, placements in days]


def shortfalls(proposal: Proposal, viewer: Viewer) -> dict[str, list[Shortfall]]:
    """Each task once, under the heading of its gravest setback."""
    by_task = defaultdict(list)
    for setback in proposal.setbacks:
        by_task[setback.task_id].append(setback)
    groups: dict[str, list[Shortfall]] = {heading: [] for heading in _HEADINGS}
    for task_id in sorted(by_task, key=lambda each: proposal.tasks[each].priority):
        reasons = {setback.reason for setback in by_task[task_id]}
        heading = next(heading for heading, its in _HEADINGS.items() if reasons & its)
        sentences = [_sentence(each, proposal, viewer) for each in by_task[task_id]]
        groups[heading].append(Shortfall(proposal.tasks[task_id], sentences))
    return {heading: group for heading, group in groups.items() if group}


def _sentence(setback: Setback, proposal: Proposal, viewer: Viewer) -> str:
    task, blocker = proposal.tasks[setback.task_id], proposal.tasks.get(setback.blocker_id)
    return _SENTENCES[setback.reason].format(
        minutes=duration(setback.minutes),
        blocker=blocker.title if blocker else "",
        due=_due(task.due_utc, viewer) if task.due_utc else "",
        start=_held_until(task, viewer),
    )


def _due(due: Moment, viewer: Viewer) -> str:
    day = full_day(due, viewer)
    return day if is_day(due) else f"{day} at {clock(due, viewer)}"


def _held_until(task: Task, viewer: Viewer) -> str:
    holds = {"Starts on": task.start_utc, "Snoozed until": task.snoozed_until}
    instants = [(resolve(until, viewer.zone), words) for words, until in holds.items() if until]
    until, words = max(instants, default=(viewer.now, ""))
    return f"{words} {full_day(until, viewer)}"
