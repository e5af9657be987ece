"""A sentence as one proposal. The model says what is meant, and the planner places the blocks."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from functools import partial

from django.utils.text import capfirst

from nexus_site.core.viewer import Viewer
from nexus_site.features.assistant.prompts import ModelPrompt
from nexus_site.features.assistant.proposing import propose
from nexus_site.features.assistant.uses import (
    ModelExample,
    ModelExchange,
    ModelQuestion,
    ModelResult,
    ModelUse,
)
from nexus_site.features.suggestions.suggestion import MAX_STEPS, ActionStep
from nexus_site.lib.errors import InvalidInput, Refusal
from nexus_site.lib.moments import DAY, format_moment, local_date, resolve, wall_clock
from nexus_site.reads.catalogue.folding import spaced
from nexus_site.web.formats import clock, full_day
from tasks_app.assistant import intents
from tasks_app.assistant.intents import MAX_SENTENCE_LENGTH, WeekIntents
from tasks_app.models.task import Priority, Task
from tasks_app.planning.intervals import Interval, joined, quarter_before
from tasks_app.planning.proposal import BlockChange, Proposal, week_to_plan
from tasks_app.planning.situation import PlanScope
from tasks_app.planning.wording import sentence_for, summary_of
from tasks_app.planning.workload import open_tasks

_FILLERS = frozenset({"the", "a", "an", "my", "our", "task"})
_MOST_NAMED = 3


class RearrangeWeek(ModelUse):
    name = "plan"

    def prepare(self, viewer: Viewer, question: ModelQuestion) -> ModelExchange[WeekIntents]:
        if not question.text.strip():
            raise InvalidInput("Say what has changed.", "text")
        if len(question.text) > MAX_SENTENCE_LENGTH:
            raise InvalidInput(f"Use at most {MAX_SENTENCE_LENGTH} characters.", "text")
        return ModelExchange(_prompt(viewer, question.text), partial(_suggest_plan, question.text))

    def example(self, viewer: Viewer) -> ModelExample:
        sent = (
            "Only when you ask: your sentence, the weekday and the time. None of your tasks or "
            "events is sent, since Nexus does the planning itself."
        )
        prompt = _prompt(viewer, "Out until 4:30, move what you can")
        return ModelExample("Rearranging your week", sent, prompt)


def _prompt(viewer: Viewer, sentence: str) -> ModelPrompt[WeekIntents]:
    return intents.prompt_for(sentence, f"{wall_clock(viewer.now, viewer.zone):%A %H:%M}")


class _Rearrangement:
    """The week as it would be if the intents held, and the steps that make them hold."""

    def __init__(self, viewer: Viewer, sentence: str) -> None:
        self.viewer, self.sentence = viewer, sentence
        self.workload = {each.task.id: each for each in open_tasks(viewer)}
        self.away: list[Interval] = []
        self.urgent: set[str] = set()
        self.plans_all = False
        self.steps: list[ActionStep] = []
        self.understood: list[str] = []

    def take(self, answer: WeekIntents) -> None:
        for intent in dict.fromkeys(answer.intents):
            match intent:
                case intents.AwayIntent():
                    self.away.append(self._span_of(intent))
                case intents.PutOffIntent():
                    self._put_off(self._task_named(intent.task), intent.day)
                case intents.DoFirstIntent():
                    self._do_first(self._task_named(intent.task))
                case intents.PlanWeekIntent():
                    self.plans_all = True
                    self.understood.append("plan the week")
        self.away = joined(self.away)
        for span in self.away:
            self._be_away(span)

    def proposal(self) -> Proposal:
        """Unless they asked for a whole plan, a task that has no time yet gets none."""
        workload = tuple(
            each
            for task_id, each in self.workload.items()
            if self.plans_all or task_id in self.urgent or any(not b.is_done for b in each.blocks)
        )
        first = local_date(self.away[0].start, self.viewer.zone) if self.away else self.viewer.today
        week = week_to_plan(self.viewer, first)
        scope = PlanScope(
            week, ticked=frozenset(self.urgent), away=tuple(self.away), workload=workload
        )
        return Proposal(self.viewer, scope._replace(plans_routines=False))

    def _span_of(self, intent: intents.AwayIntent) -> Interval:
        day, now = intent.day.counted_from(self.viewer.today), self.viewer.now
        start = self._at(day, intent.start or "00:00")
        end = self._at(day, intent.end) if intent.end else self._at(day + DAY, "00:00")
        if end <= max(start, now):
            said = f"{intent.day} until {clock(end, self.viewer)}"
            raise Refusal(f"The model understood “{said}”, which leaves no time. Try other words.")
        return Interval(max(start, quarter_before(now)), end)

    def _at(self, day: date, hour: str) -> datetime:
        return resolve(datetime.combine(day, time.fromisoformat(hour)), self.viewer.zone)

    def _be_away(self, span: Interval) -> None:
        """The event keeps the next plan from using the time again."""
        viewer = self.viewer
        fields = {"title": "Out", "startTzid": viewer.preferences.default_tzid, **_times(span)}
        self.steps.append(ActionStep(action="create_event", input=fields))
        start, end = (f"{full_day(it, viewer)} {clock(it, viewer)}" for it in span)
        is_one_day = local_date(span.start, viewer.zone) == local_date(span.end, viewer.zone)
        self.understood.append(f"out {start} to {clock(span.end, viewer) if is_one_day else end}")

    def _put_off(self, task: Task, spoken: intents.SpokenDay) -> None:
        day = spoken.counted_from(self.viewer.today + DAY * (spoken not in ("today", "tomorrow")))
        self._edit(task.changed(snoozed_until=day), {"snoozedUntil": day.isoformat()})
        self.understood.append(f"“{task.title}” waits until {full_day(day, self.viewer)}")

    def _do_first(self, task: Task) -> None:
        first = min(Priority)
        fields = {"priority": first.value, "snoozedUntil": None}
        self._edit(task.changed(priority=first, snoozed_until=None), fields)
        self.urgent.add(task.id)
        self.understood.append(f"“{task.title}” gets the highest priority")

    def _edit(self, task: Task, fields: Mapping[str, object]) -> None:
        self.workload[task.id] = self.workload[task.id]._replace(task=task)
        self.steps.append(ActionStep(action="edit_task", input={"taskId": task.id, **fields}))

    def _task_named(self, name: str) -> Task:
        """Only words that the user typed can name a task."""
        words = set(spaced(name).split()) - _FILLERS
        if not words or not words <= set(spaced(self.sentence).split()):
            raise Refusal("The model named a task that your sentence does not. Try other words.")
        titles = [
            (each.task, set(spaced(each.task.title).split())) for each in self.workload.values()
        ]
        found = [task for task, its in titles if its - _FILLERS == words]
        found = found or [task for task, its in titles if words <= its]
        if not found:
            raise Refusal(f"None of your open tasks is called “{name}”.")
        if len(found) > 1:
            raise Refusal(f"“{name}” fits {len(found)} tasks. Use more of the title.")
        return found[0]


def _suggest_plan(sentence: str, viewer: Viewer, answer: WeekIntents) -> ModelResult:
    if not answer.intents:
        raise Refusal(
            "The model found nothing to do in that. You can say when you are out, "
            "which task waits or comes first, or to plan the week."
        )
    week = _Rearrangement(viewer, sentence)
    week.take(answer)
    proposal = week.proposal()
    understood = capfirst("; ".join(week.understood))
    steps = [*week.steps, *map(_step_for, proposal.changes)]
    if not steps:
        return ModelResult(" ".join(["Planning changes no block.", *_warnings(proposal, viewer)]))
    if len(steps) > MAX_STEPS:
        raise Refusal("That changes too much for one suggestion. Use Plan my week.")
    summary = f"{understood}: {summary_of(proposal) or 'no block moves'}"
    reasons = ["The model read your sentence, and Nexus’s planner placed the blocks."]
    warnings = list(_warnings(proposal, viewer))
    named_ids = {block.task_id for block in proposal.pins_in_the_way}
    named_ids |= {each for late in proposal.late for each in (late.task_id, late.blocker_id)}
    suggestion_id = propose(
        viewer,
        topic="plan",
        summary=summary,
        steps=steps,
        reasoning=" ".join(reasons + warnings),
        quote=sentence,
        quoted_space_ids=[
            it.shared_space_id for it in proposal.tasks.values() if it.id in named_ids
        ],
    )
    return ModelResult(" ".join([f"{summary}.", *warnings]), suggestion_id)


def _step_for(change: BlockChange) -> ActionStep:
    task_id, block, span, is_pinned = change
    which = {"blockId": block.id} if block else {"taskId": task_id}
    if span is None:
        return ActionStep(action="delete_block", input=which)
    fields = {**which, **_times(span), "isPinned": is_pinned}
    return ActionStep(action="edit_block" if block else "create_block", input=fields)


def _times(span: Interval) -> dict[str, str]:
    return {"startUtc": format_moment(span.start), "endUtc": format_moment(span.end)}


def _warnings(proposal: Proposal, viewer: Viewer) -> Iterator[str]:
    for block in proposal.pins_in_the_way[:_MOST_NAMED]:
        title = proposal.tasks[block.task_id].title
        yield f"“{title}” is pinned at {clock(block.start_utc, viewer)}, so it stays."
    for late in [each for each in proposal.late if not each.was_overdue][:_MOST_NAMED]:
        title = proposal.tasks[late.task_id].title
        yield f"“{title}” will be late. {sentence_for(late, proposal, viewer)}"


rearrange_week = RearrangeWeek()
