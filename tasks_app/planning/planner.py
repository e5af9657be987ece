"""Places tasks in free time. It reads no clock and no store, so the same problem gives one plan.

1. It promises the due dates that can be kept, the higher priority first.
2. It shares out the rest of the period by urgency.
3. It leaves each movable block where it is, unless that would break a promise.
4. It gives what is left the earliest blocks that break none.
5. If that has split a short task, it goes back to step 2 and gives that task one block first.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from operator import ne

from tasks_app.planning.draft import PlanDraft
from tasks_app.planning.intervals import Interval
from tasks_app.planning.jobs import JobList, with_dependencies
from tasks_app.planning.pieces import (
    COMFORTABLE,
    LONGEST_WHOLE,
    SHORTEST,
    blocks_in,
    earliest_pieces,
)
from tasks_app.planning.plan import NEVER, Need, Problem, WeekPlan
from tasks_app.planning.quarters import Quarters, before, between, earliest, latest, runs
from tasks_app.planning.shortfalls import JobOutcome, week_plan

# Jobs, each with the quarter by which it is to end.
Aims = Sequence[tuple[int, int]]

# What each stage may spend on starting again. A step is about one job placed.
_STEPS_A_STAGE = 1200
# After this many jobs have been hurried for promises that then failed, no more are.
_MOST_VAIN_STEPS = 400
_TRIES_FOR_ALL_DATES, _TRIES_FOR_ONE = 12, 3
_MOST_TRIES_FOR_WHOLE = 100
# If a date is lost, preferred starts give way by so many days: the late tasks' own, then all.
_CONCESSIONS = ((1, False), (3, False), (3, True), (14, True))


def make_plan(problem: Problem) -> WeekPlan:
    preferring = {
        need.task_id
        for need in problem.needs
        if need.preferred_start and need.preferred_start > need.not_before
    }
    if not preferring:
        return _plan(problem)
    best = _plan(_with_preferred_starts(problem, set(), 0))
    late = _late_in(best, problem)
    own = preferring & late.keys()
    for days, is_for_all in _CONCESSIONS:
        if late and (hurried := preferring if is_for_all else own):
            other = _plan(_with_preferred_starts(problem, hurried, days))
            if _harm(still_late := _late_in(other, problem)) < _harm(late):
                best, late = other, still_late
    return best


class SpareTime:
    """The time that the tasks can do without, while every date that can be kept still is."""

    def __init__(self, problem: Problem) -> None:
        planner = _Planner(problem)
        planner.promise_dates()
        self._draft, self._grid = planner.draft, planner.list.grid
        self._has_dependencies = any(job.waits_for for job in planner.list.jobs)
        # Stretches that the tasks were found to need, each with a loss that it cannot bear.
        self._tight: dict[Quarters, int] = {}

    def has(self, span: Interval) -> bool:
        return self._without(span) is not None

    def has_room_for(self, meetings: Sequence[Interval]) -> bool:
        """For all of them at once. Unlike a block, a meeting uses none of a day's cap."""
        grid, taken = self._grid, 0
        for start, end in meetings:
            taken |= between(grid.floor(start), grid.ceiling(end))
        if not taken & self._draft.unfixed & ~self._draft.free:
            return True
        if any((taken & tight).bit_count() >= loss for tight, loss in self._tight.items()):
            return False
        trial = self._draft.copy()
        trial.exhausted = 0
        if trial.mend(trial.close(taken)):
            return True
        # Without caps or dependencies, the jobs that were searched can lie nowhere else, so
        # the same loss anywhere in their reach fails too.
        if trial.exhausted and not (trial.days or self._has_dependencies):
            tight = trial.exhausted & self._draft.unfixed
            self._tight[tight] = (taken & tight).bit_count()
        # Among dependencies, mending can miss a way that starting again finds.
        trial.allowance.steps = _STEPS_A_STAGE
        is_worth_it = len(meetings) == 1 and self._has_dependencies
        return is_worth_it and trial.start_again(_TRIES_FOR_ONE)

    def take(self, span: Interval) -> bool:
        """Returns whether it could be spared."""
        trial = self._without(span)
        self._draft = trial or self._draft
        return trial is not None

    def _without(self, span: Interval) -> PlanDraft | None:
        trial, grid = self._draft.copy(), self._grid
        touched = trial.give_away(between(grid.floor(span.start), grid.ceiling(span.end)))
        return trial if touched is not None and trial.mend(touched) else None


def _with_preferred_starts(problem: Problem, hurried: set[str], days: int) -> Problem:
    def held_back(need: Need) -> Need:
        if not need.preferred_start:
            return need
        start = need.preferred_start - timedelta(days=days if need.task_id in hurried else 0)
        return replace(need, not_before=max(need.not_before, start))

    return problem._replace(needs=[held_back(need) for need in problem.needs])


def _late_in(plan: WeekPlan, problem: Problem) -> dict[str, int]:
    """The priorities of the tasks that lose a date which is still to come."""
    late = {s.task_id for s in plan.shortfalls if s.reason.is_late and not s.was_overdue}
    return {need.task_id: need.priority for need in problem.needs if need.task_id in late}


def _harm(late: dict[str, int]) -> list[int]:
    """Compares by the highest priority that is late, then by the next."""
    return [-priority for priority in sorted(late.values())]


def _plan(problem: Problem) -> WeekPlan:
    planner = _Planner(problem)
    planner.promise_dates()
    order, promised = planner.by_urgency(), planner.draft
    outcomes = planner.arrange(promised, order, set())
    if split := planner.split_jobs():
        other = planner.arrange(promised, order, split)
        if len(planner.split_jobs()) < len(split):
            outcomes = other
    return week_plan(problem, planner.list, outcomes)


class _Planner:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.list = jobs = JobList(problem)
        self.draft = self._blank = PlanDraft(jobs.jobs, jobs.grid.size, jobs.free, jobs.caps)
        self.end = jobs.grid.floor(problem.period.end)
        self._needs = [jobs.needs[task_id] for task_id in jobs.numbers]
        self._has_dependencies = any(job.waits_for for job in jobs.jobs)
        self._on_time: set[str] = set()
        # Stretches that were searched in vain, with the most that could be had in each.
        self._exhausted: dict[Quarters, int] = {}
        self._spare, self._vain_steps = self.draft.spare, 0
        self._kept: dict[int, list[Quarters]] = {}
        self._shaped: set[int] = set()
        self._tries_for_whole = _MOST_TRIES_FOR_WHOLE

    def promise_dates(self) -> None:
        dates, orders = dict(self._due_dates()), list(self._before_booked_blocks())
        everything = [aim for aims in dates.values() for aim in aims]
        for more in ([aim for aims in orders for aim in aims], []):
            if self._promise_all(everything + more):
                self._on_time = set(dates)
                break
        else:
            self.draft.allowance.steps = _STEPS_A_STAGE
            self._on_time = {task_id for task_id, aims in dates.items() if self._promise(aims)}
        for aims in orders:
            self._promise(aims)

    def by_urgency(self) -> list[int]:
        """What is going to be late goes first."""
        needs, numbers = self.list.needs, self.list.numbers
        task_ids = sorted(needs, key=lambda task_id: not self._is_late(needs[task_id]))
        ordered = with_dependencies(task_ids, needs)
        return [numbers[need.task_id] for need in ordered if need.task_id in numbers]

    def arrange(
        self, promised: PlanDraft, order: Sequence[int], whole: set[int]
    ) -> dict[str, JobOutcome]:
        """Goes on from the promised dates. The jobs in `whole` get one block if they can."""
        exhausted = self._exhausted.copy()
        self._adopt(promised.copy(), holds=True)
        self._kept, self._shaped = {}, set()
        self.share_out(order, whole)
        self.place(order)
        self._exhausted = exhausted
        return self.outcomes()

    def split_jobs(self) -> set[int]:
        """The short ones that have a new block with only a part of their work."""
        draft = self.draft
        return {
            job
            for job, kept in self._kept.items()
            if (size := draft.jobs[job].size) <= LONGEST_WHOLE
            and (draft.fixed(job) ^ sum(kept)) & before(self.end)
            and next(runs(draft.held[job])).bit_count() < size
        }

    def share_out(self, order: Sequence[int], whole: set[int]) -> None:
        """A job that does not fit whole takes what it can, ahead of the less urgent ones."""
        self.draft.allowance.steps, self._vain_steps = _STEPS_A_STAGE // 2, 0
        capacity = self._blank.spare_in(before(self.end))
        room = capacity - self._promised_in_period()
        for job in order:
            draft, blocks = self.draft, self._needs[job].movable
            limit = max([self.end, *(self.list.grid.ceiling(span.end) for span in blocks)])
            # Part of a late task is still better than none of it.
            if job in whole and (self._fix_whole(job) or not self._is_late(self._needs[job])):
                continue
            if draft.quota[job] and draft.limit[job] <= limit:
                continue
            may_fit = limit > self.end or draft.jobs[job].size <= room
            is_whole = may_fit and self._promise([(job, limit)])
            if not (is_whole or draft.quota[job]) and (room > 0 or limit > self.end):
                self._promise_part(job, limit)
            if self.draft is not draft:
                room = capacity - self._promised_in_period()

    def place(self, order: Sequence[int]) -> None:
        self.draft.allowance.steps = _STEPS_A_STAGE
        order = [job for job in order if self.draft.quota[job]]
        # A late job may take the place of a lower priority's blocks. No other moves one for haste.
        for job in sorted(order, key=self._rank_for_keeping):
            self._keep(job)
            if self._is_late(self._needs[job]):
                self._take_earliest(job)
        pressing = iter(sorted(order, key=lambda job: (self.draft.limit[job], job)))
        for job in order:
            while job not in self._shaped and not self._take_earliest(job):
                first = next(each for each in pressing if each not in self._shaped)
                if first == job or not self._take_earliest(first):
                    self._take_what_is_left(first)

    def outcomes(self) -> dict[str, JobOutcome]:
        found = {}
        for task_id, job in self.list.numbers.items():
            if held := self.draft.held[job]:
                kept = self._kept[job]
                new = blocks_in((self.draft.fixed(job) ^ sum(kept)) & before(self.end))
                found[task_id] = JobOutcome(sorted([*kept, *new]), held)
        return found

    def _due_dates(self) -> Iterator[tuple[str, Aims]]:
        jobs, problem = self.list, self.problem
        for task_id, need in jobs.needs.items():
            deadline, gate = need.deadline or NEVER, jobs.ends.get(task_id)
            if gate and problem.period.start < deadline <= problem.horizon:
                limit = jobs.grid.floor(deadline)
                is_booked_late = need.booked and need.booked.end > deadline
                has_room = jobs.work_in(task_id) <= (jobs.free & before(limit)).bit_count()
                if has_room and not is_booked_late:
                    yield task_id, [(job, limit) for job in gate.jobs]

    def _before_booked_blocks(self) -> Iterator[Aims]:
        for task_id, need in self.list.needs.items():
            if need.booked and (gate := self.list.starts.get(task_id)) and gate.jobs:
                yield [(job, self.list.grid.floor(need.booked.start)) for job in gate.jobs]

    def _promise_all(self, aims: Aims) -> bool:
        trial = self.draft.copy()
        trial.allowance.steps = _STEPS_A_STAGE
        if trial.promise(aims) is None or sum(trial.quota) > trial.spare:
            return False
        return self._adopt(trial, trial.start_again(_TRIES_FOR_ALL_DATES))

    def _promise(self, aims: Aims) -> bool:
        draft = self.draft
        more = sum(draft.jobs[job].size - draft.quota[job] for job, _ in aims)
        if more > self._spare or any(self._is_hopeless(*aim) for aim in aims):
            return False
        trial = draft.copy()
        trial.exhausted = 0
        touched = trial.promise(aims)
        if touched is not None and sum(trial.quota) - sum(draft.quota) <= self._spare:
            if self._adopt(trial, trial.mend(touched)):
                return True
            if len(touched) == 1 and not draft.quota[job := touched[0]]:
                self._exhausted[trial.exhausted] = trial.held[job].bit_count()
            if self._adopt(trial, self._starts_again(trial)):
                return True
        self._vain_steps += sum(map(ne, trial.limit, draft.limit)) if self._has_dependencies else 0
        return False

    def _is_hopeless(self, job: int, limit: int) -> bool:
        """Spares searches that have been made for other jobs, or that have cost too much."""
        draft = self.draft
        if self._vain_steps > _MOST_VAIN_STEPS and not self._is_unblocked(job, limit):
            return True
        if draft.quota[job] or (self._has_dependencies and draft.allowance.steps > 0):
            return False
        return self._is_exhausted(draft.jobs[job].allowed & before(limit), draft.jobs[job].size)

    def _is_exhausted(self, window: Quarters, size: int) -> bool:
        return any(size > most and not window & ~seen for seen, most in self._exhausted.items())

    def _promise_part(self, job: int, limit: int) -> None:
        window = self.draft.jobs[job].allowed & before(limit)
        if not self._is_unblocked(job, limit) or self._is_exhausted(window, SHORTEST):
            return
        trial = self.draft.copy()
        trial.quota[job], trial.limit[job] = trial.jobs[job].size, limit
        trial.fill(job)
        trial.quota[job] = trial.held[job].bit_count()
        self._adopt(trial, trial.quota[job] >= SHORTEST)

    def _fix_whole(self, job: int) -> bool:
        """Tries both ends of each gap. A date that is promised may be kept after the period."""
        draft, size = self.draft, self.draft.jobs[job].size
        if self._tries_for_whole > 0 and (draft.quota[job] or self._promise([(job, self.end)])):
            usable = draft.jobs[job].allowed & draft.unfixed & before(self.draft.limit[job])
            now = usable & before(self.end)
            # Time that no other task's block has comes first, so that few blocks move.
            others = (need for other, need in enumerate(self._needs) if other != job)
            taken = self.list.grid.within(span for need in others for span in need.movable)
            places = dict.fromkeys((now & ~taken, now, usable ^ now))
            gaps = (gap for place in places for gap in runs(place) if gap.bit_count() >= size)
            for gap in gaps:
                for block in dict.fromkeys((earliest(gap, size), latest(gap, size))):
                    self._tries_for_whole -= 1
                    if self._tries_for_whole >= 0 and self._fix(job, block):
                        return True
        self._adopt(draft, holds=True)
        return False

    def _promised_in_period(self) -> int:
        draft = self.draft
        return sum(draft.quota[job] for job in draft.loose if draft.limit[job] <= self.end)

    def _is_unblocked(self, job: int, limit: int) -> bool:
        """Whether all that it waits for is promised, and is over before the limit as things are."""
        draft = self.draft
        return all(
            draft.quota[each] == draft.jobs[each].size and draft.held[each].bit_length() < limit
            for each in draft.jobs[job].waits_for
        )

    def _is_late(self, need: Need) -> bool:
        is_due = (need.deadline or NEVER) <= self.problem.period.end
        return is_due and need.task_id not in self._on_time

    def _rank_for_keeping(self, job: int) -> tuple[int, bool]:
        return self._needs[job].priority, self._is_late(self._needs[job])

    def _keep(self, job: int) -> None:
        blocks = filter(None, map(self.list.exactly, self._needs[job].movable))
        self._kept[job] = [block for block in blocks if self._fix(job, block, insists=True)]

    def _take_earliest(self, job: int) -> bool:
        """Returns False if the best blocks for the job would break a promise."""
        draft = self.draft
        if loose := draft.loose.get(job, 0):
            room = [
                left + (day & draft.unfixed & ~draft.free).bit_count()
                for day, left in zip(draft.days, draft.room, strict=True)
            ]
            pieces = self._pieces(job, room)
            is_needed_now = loose & before(self.end)
            if not (self._fix(job, pieces) if pieces else not is_needed_now):
                return False
            if self.draft.loose.get(job, 0) & before(self.end):
                return False
        self._shaped.add(job)
        return True

    def _take_what_is_left(self, job: int) -> None:
        """Gap by gap, for as long as the others can give way. Then what it holds already."""
        is_needed = self._needs[job].task_id in self._on_time or self.draft.jobs[job].awaited_by
        for least in (COMFORTABLE, SHORTEST):
            for gap in self._gaps(job):
                self._take_from(job, gap, least)
        # A gap of one quarter is of no use to longer blocks, so a crumb goes there first.
        for gap in self._gaps(job) if is_needed else ():
            loose = self.draft.loose.get(job, 0)
            if gap.bit_count() == 1 and any(run.bit_count() == 1 for run in runs(loose)):
                self._fix(job, gap)
        draft = self.draft
        rest = draft.loose.get(job, 0) & before(self.end)
        crumbs = 0 if is_needed else sum(run for run in runs(rest) if run.bit_count() < SHORTEST)
        draft.release(job, crumbs)
        draft.quota[job] -= crumbs.bit_count()
        draft.settle(job, rest ^ crumbs)
        self._shaped.add(job)

    def _gaps(self, job: int) -> Iterator[Quarters]:
        return runs(self.draft.window(job) & self.draft.unfixed & before(self.end))

    def _take_from(self, job: int, gap: Quarters, least: int) -> None:
        left = self.draft.loose.get(job, 0).bit_count()
        piece = earliest_pieces(left, gap, least, (), ()) if left else 0
        while piece and not self._fix(job, piece):
            shorter = min(piece.bit_count() // 2, left - least)
            piece = earliest_pieces(shorter, gap, least, (), ()) if shorter >= least else 0

    def _pieces(self, job: int, room: Sequence[int]) -> Quarters:
        """Short pieces are used only where long ones would not finish the job."""
        draft = self.draft
        size = draft.loose[job].bit_count()
        free = draft.window(job) & draft.unfixed & before(self.end)
        pieces = earliest_pieces(size, free, COMFORTABLE, draft.days, room)
        if pieces.bit_count() < size:
            pieces = earliest_pieces(size, free, SHORTEST, draft.days, room)
        return pieces

    def _fix(self, job: int, quarters: Quarters, *, insists: bool = False) -> bool:
        trial = self.draft.copy()
        if (touched := trial.fix(job, quarters)) is None:
            return False
        return self._adopt(trial, trial.mend(touched) or (insists and self._starts_again(trial)))

    def _starts_again(self, trial: PlanDraft) -> bool:
        is_worthwhile = self._has_dependencies and trial.allowance.steps > 0
        return is_worthwhile and trial.start_again(_TRIES_FOR_ONE)

    def _adopt(self, trial: PlanDraft, holds: bool) -> bool:
        if holds:
            self.draft, self._spare = trial, trial.spare
        return holds
