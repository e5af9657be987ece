"""Seeded weeks that go wrong, planned by Nexus and by CP-SAT. Times are quarters from Monday.

A week's due dates are read off a hidden schedule that fills most of its free time, so that many are
tight. Some are then brought forward, which can make the week impossible. Nexus plans the week
before an incident and some urgent tasks arrive, and is judged on the plan that it makes after.
"""

import json
import subprocess
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from random import Random
from typing import NamedTuple

from calendar_app.actions.events import create_event
from nexus_site.accounts.preferences import change_preferences
from nexus_site.core.use_case import use_case
from nexus_site.features.spaces.actions import create_space
from tasks_app.blocks.actions import create_block
from tasks_app.planning.actions import accept
from tasks_app.planning.proposal import Proposal
from tasks_app.planning.situation import PlanScope
from tasks_app.repositories.blocks import blocks
from tasks_app.tasks.actions import create_task
from tests.support.server import PROJECT
from tests.support.users import new_viewer

SOLVER = PROJECT / ".venv" / "solver" / "bin" / "python"
MONDAY, QUARTER, DAY = datetime(2090, 1, 2, tzinfo=UTC), timedelta(minutes=15), 96
SCOPE = PlanScope(date(2090, 1, 2))
# Weekdays, each with its first quarter and its end. The first are the working hours.
HOURS = [
    [(day, 36, 68) for day in range(5)],
    [*((day, 72, 84) for day in range(5)), (5, 40, 56)],
    [(day, 32, 48) for day in range(6)],
]


@dataclass
class SeededTask:
    hours: int
    priority: int
    quarters: list[int]
    waits_for: list[int]
    due: int
    start: int = 0
    pinned: list[int] = field(default_factory=list)
    # It arrives with the incident.
    is_new: bool = False
    id: str = ""


class Verdict(NamedTuple):
    seed: int
    # How much of the time that can be used the tasks need.
    fill: float
    keeps_all: bool
    blocks: int
    moves: int
    # Its blocks, and how many of them are single quarters that are not a whole task.
    planned: int
    crumbs: int
    solver: dict


def quarters_of(hours):
    return {day * DAY + at for day, first, end in hours for at in range(first, end)}


def instant(quarter):
    return MONDAY + quarter * QUARTER


def numbered(start, end):
    return list(range((start - MONDAY) // QUARTER, (end - MONDAY) // QUARTER))


class SeededWeek:
    def __init__(self, seed):
        self.seed, self.pick = seed, (pick := Random(seed))
        self.buffer, self.cap = pick.choice([0, 0, 1, 2]), pick.choice([None, None, 16, 20, 24])
        self.spaces = [0, *pick.choice([[], [1], [2], [1, 2]])]
        self.events = [self._event(2, 6) for _ in range(pick.randint(4, 14))]
        self.incident = self._event(8, 20)
        self.busy = {
            at
            for first, end in (*self.events, self.incident)
            for at in range(first - self.buffer, end + self.buffer)
        }
        self.tasks = []
        self.fill = self._hide_a_schedule(pick.choice([0.7, 0.85, 0.95, 1, 1]))
        if pick.random() < 0.3:
            for task in pick.sample(self.tasks, 2):
                task.due = max(task.start + DAY, task.due - DAY)

    def _event(self, shortest, longest):
        first = self.pick.randrange(5) * DAY + self.pick.randrange(34, 64)
        return first, first + self.pick.randint(shortest, longest)

    def _hide_a_schedule(self, fill):
        pick, room = self.pick, [self.cap or DAY] * 7
        free = set().union(*(quarters_of(HOURS[each]) for each in self.spaces)) - self.busy
        usable = sum(min(room[day], sum(at // DAY == day for at in free)) for day in range(7))
        used = 0
        while used < fill * usable and free:
            hours, size = pick.choice([0, *self.spaces]), pick.choice([1, 2, 2, 4, 4, 6, 8, 12, 16])
            after, own = pick.choice([0, pick.randrange(5 * DAY)]), []
            for at in sorted(free & quarters_of(HOURS[hours])):
                if at >= after and len(own) < size and room[at // DAY]:
                    own.append(at)
                    room[at // DAY] -= 1
            free = {at for at in free - set(own) if room[at // DAY]}
            if own:
                self.tasks.append(self._task(hours, own))
                used += len(own)
        return used / usable

    def _task(self, hours, own):
        pick = self.pick
        earlier = [n for n, task in enumerate(self.tasks) if task.quarters[-1] < own[0]]
        waits_for = pick.sample(earlier, min(len(earlier), pick.choice([0, 0, 1, 1, 2, 3])))
        day_end = (own[-1] // DAY + 1) * DAY
        due = min(7 * DAY, pick.choice([own[-1] + 1, day_end, day_end, day_end + DAY, 7 * DAY]))
        task = SeededTask(hours, pick.randint(1, 5), own, waits_for, due)
        if pick.random() < 0.2:
            task.start = own[0] // DAY * DAY
        if pick.random() < 0.12:
            task.pinned = [at for n, at in enumerate(own[:4]) if at == own[0] + n]
        task.is_new = pick.random() < 0.1 or any(self.tasks[n].is_new for n in waits_for)
        return task

    def lived(self):
        """Returns the unpinned blocks that there were, and the proposal after the incident."""
        viewer = new_viewer(f"week-{self.seed}", zone="UTC")
        cap = self.cap and self.cap * 15
        change_preferences(viewer, buffer_minutes=self.buffer * 15, daily_cap_minutes=cap)
        viewer.refresh()
        spaces = {0: None} | {n: self._space(viewer, HOURS[n]) for n in self.spaces[1:]}
        _store(viewer, self.events, [t for t in self.tasks if not t.is_new], self.tasks, spaces)
        accept(viewer, SCOPE, Proposal(viewer, SCOPE).digest, viewer.now)
        _store(viewer, [self.incident], [t for t in self.tasks if t.is_new], self.tasks, spaces)
        return [each for each in blocks.every(viewer) if not each.is_pinned], Proposal(
            viewer, SCOPE
        )

    def _space(self, viewer, hours):
        periods = [
            {"weekday": day, "from_minute": first * 15, "until_minute": end * 15}
            for day, first, end in hours
        ]
        return create_space(viewer, title=str(hours), hours=periods).id

    def allowed(self, task):
        pinned = {at for each in self.tasks for at in each.pinned}
        return {
            at for at in quarters_of(HOURS[task.hours]) - self.busy - pinned if at >= task.start
        }

    def for_solver(self, movable):
        pinned = [at for task in self.tasks for at in task.pinned]
        return {
            "tasks": [
                {
                    "size": len(task.quarters) - len(task.pinned),
                    "allowed": sorted(at for at in self.allowed(task) if at < task.due),
                    "pinned": task.pinned,
                    "waitsFor": task.waits_for,
                    "movable": [numbered(*b.span) for b in movable if b.task_id == task.id],
                }
                for task in self.tasks
            ],
            "caps": [
                (day * DAY, (day + 1) * DAY, self.cap - sum(at // DAY == day for at in pinned))
                for day in range(7 if self.cap else 0)
            ],
        }

    def keeps_all_dates(self, proposal):
        """Judged from the blocks alone. It asserts every rule that no plan may break."""
        held = {task.id: [] for task in self.tasks}
        for span, task_id in proposal.placements:
            held[task_id] += numbered(*span)
        taken = [at for task in self.tasks for at in (*held[task.id], *task.pinned)]
        assert len(taken) == len(set(taken))
        assert all(sum(at // DAY == day for at in taken) <= (self.cap or DAY) for day in range(7))
        late = set()
        for task in self.tasks:
            own = held[task.id]
            assert set(own) <= self.allowed(task)
            assert len(own + task.pinned) <= len(task.quarters)
            for earlier in map(self.tasks.__getitem__, task.waits_for if own else ()):
                assert len(its := held[earlier.id] + earlier.pinned) == len(earlier.quarters)
                assert max(its) < min(own)
            if len(own + task.pinned) < len(task.quarters) or max(own + task.pinned) >= task.due:
                late.add(task.id)
        assert {each.task_id for each in proposal.late} == late
        return not proposal.shortfalls


@use_case
def _store(work, events, tasks, all_tasks, spaces):
    for first, end in events:
        create_event(work, title="Meeting", start_utc=instant(first), end_utc=instant(end))
    for task in tasks:
        task.id = create_task(
            work,
            title="Task",
            priority=task.priority,
            effort_minutes=15 * len(task.quarters),
            start_utc=instant(task.start) if task.start else None,
            due_utc=instant(task.due),
            depends_on=[all_tasks[number].id for number in task.waits_for],
            space_id=spaces[task.hours],
        ).id
        if task.pinned:
            start, end = instant(task.pinned[0]), instant(task.pinned[-1] + 1)
            create_block(work, task.id, start_utc=start, end_utc=end)


def judged(seeds):
    """A verdict for each seed. It needs a table."""
    command = [SOLVER, PROJECT / "tests" / "support" / "solver_script.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as it:
        for seed in seeds:
            week = SeededWeek(seed)
            movable, proposal = week.lived()
            print(json.dumps(week.for_solver(movable)), file=it.stdin, flush=True)
            yield verdict_on(week, movable, proposal, json.loads(it.stdout.readline()))


def verdict_on(week, movable, proposal, solved):
    if any(at >= task.due for task in week.tasks for at in task.pinned):
        solved = solved | {"canKeepAll": False}
    keeps_all = week.keeps_all_dates(proposal)
    assert not (keeps_all and solved["canKeepAll"] is False), f"The solver is wrong on {week.seed}"
    moves = sum(change.block is not None for change in proposal.changes)
    sizes = {task.id: len(task.quarters) - len(task.pinned) for task in week.tasks}
    crumbs = sum(span.minutes == 15 and sizes[id_] > 1 for span, id_ in proposal.placements)
    planned = len(proposal.placements)
    return Verdict(week.seed, week.fill, keeps_all, len(movable), moves, planned, crumbs, solved)
