"""A proposal in words: what it changes, and why something is late or left out."""

from collections import defaultdict
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.routines import Routine
from nexus_site.lib.moments import Moment, is_day, resolve
from nexus_site.web.formats import clock, duration, full_day
from tasks_app.models.task import Task
from tasks_app.planning.plan import Reason, Shortfall
from tasks_app.planning.proposal import Proposal

_SENTENCES = {
    Reason.NO_ROOM: "No room for {minutes}.",
    Reason.STARTS_LATER: "{start}.",
    Reason.WAITS: "Waits for “{blocker}”, which this plan does not finish.",
    Reason.TOO_MANY_BLOCKS: "{minutes} is left out, as it has all the blocks that a task can.",
    Reason.OVERDUE: "Due {due}, before this plan begins.",
    Reason.LATE: "Too little free time before it is due ({due}).",
    Reason.LATE_START: "It cannot start before it is due ({due}).",
    Reason.LATE_DEPENDENCY: "“{blocker}” is not finished before this is due ({due}).",
    Reason.LATE_BLOCK: "A pinned block ends after it is due ({due}).",
    Reason.LATE_UNTICKED: "It is left out of this plan, and is due {due}.",
    Reason.OUT_OF_ORDER: "It has a block before “{blocker}” is finished.",
}
_HEADINGS = {
    "Will be late": {reason for reason in Reason if reason.is_late},
    "Out of order": {Reason.OUT_OF_ORDER},
    "Does not fit": {Reason.NO_ROOM, Reason.WAITS, Reason.TOO_MANY_BLOCKS},
    "Starts later": {Reason.STARTS_LATER},
}


# A group names this many of its tasks.
_MOST_LISTED = 20


class ShortfallRow(NamedTuple):
    task: Task
    sentences: list[str]


class ShortfallGroup(NamedTuple):
    heading: str
    total: int
    rows: list[ShortfallRow]


def summary_of(proposal: Proposal) -> str:
    """Such as "3 blocks added, 2 moved"."""
    kinds = [(bool(change.block), bool(change.span)) for change in proposal.all_changes]
    counts = {
        "added": kinds.count((False, True)),
        "moved": kinds.count((True, True)),
        "removed": kinds.count((True, False)),
    }
    said = [(count, verb) for verb, count in counts.items() if count]
    return ", ".join(
        f"{count} {verb}" if index else f"{count} block{pluralize(count)} {verb}"
        for index, (count, verb) in enumerate(said)
    )


def shortfall_groups(proposal: Proposal, viewer: Viewer) -> list[ShortfallGroup]:
    """Each task once, under the heading of its gravest shortfall."""
    by_task = defaultdict(list)
    for shortfall in proposal.shortfalls:
        by_task[shortfall.task_id].append(shortfall)
    groups: dict[str, list[str]] = {heading: [] for heading in _HEADINGS}
    for task_id in sorted(by_task, key=lambda each: proposal.tasks[each].priority):
        reasons = {shortfall.reason for shortfall in by_task[task_id]}
        groups[next(heading for heading, its in _HEADINGS.items() if reasons & its)].append(task_id)

    def row(task_id: str) -> ShortfallRow:
        sentences = [sentence_for(each, proposal, viewer) for each in by_task[task_id]]
        return ShortfallRow(proposal.tasks[task_id], sentences)

    return [
        ShortfallGroup(heading, len(task_ids), [row(each) for each in task_ids[:_MOST_LISTED]])
        for heading, task_ids in groups.items()
        if task_ids
    ]


def sentence_for(shortfall: Shortfall, proposal: Proposal, viewer: Viewer) -> str:
    task, blocker = proposal.tasks[shortfall.task_id], proposal.tasks.get(shortfall.blocker_id)
    sentence = _SENTENCES[shortfall.reason]
    return sentence.format(
        minutes=duration(shortfall.minutes),
        blocker=blocker.title if blocker else "",
        due=_due(task.due_utc, viewer) if task.due_utc and "{due}" in sentence else "",
        start=_held_until(task, proposal, viewer) if "{start}" in sentence else "",
    )


def sentence_for_routine(routine: Routine, count: int) -> str:
    blocks = f"{count} block{pluralize(count)} of {duration(routine.minutes)}"
    return f"No room for {blocks} within your hours on its days."


def _due(due: Moment, viewer: Viewer) -> str:
    day = full_day(due, viewer)
    return day if is_day(due) else f"{day} at {clock(due, viewer)}"


def _held_until(task: Task, proposal: Proposal, viewer: Viewer) -> str:
    holds = {
        "Starts on": task.start_utc,
        "Snoozed until": task.snoozed_until,
        "Not before": proposal.situation.implied_starts.get(task.id),
    }
    instants = [(resolve(until, viewer.zone), words) for words, until in holds.items() if until]
    until, words = max(instants, default=(viewer.now, ""))
    return f"{words} {full_day(until, viewer)}"
