"""The tasks' section of the weekly review, its lines in the note, and a decision on a leftover."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from django import forms
from django.http import HttpResponse
from django.template.defaultfilters import truncatechars
from django.urls import reverse
from django.views.decorators.http import require_POST

from nexus_site.core.history_words import mid_sentence
from nexus_site.core.viewer import Viewer
from nexus_site.lib.markdown.escaping import literal
from nexus_site.lib.moments import Window
from nexus_site.web import formats
from nexus_site.web.forms import cleaned
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest
from nexus_site.web.review_sections import NextStep, ReviewSection, week_to_review
from tasks_app.models.task import ReviewVerdict, Task
from tasks_app.repositories.tasks import tasks
from tasks_app.review.actions import decide
from tasks_app.review.report import (
    MOST_LISTED,
    Leftover,
    SpaceTally,
    WeekReport,
    report_on,
    week_after,
)
from tasks_app.tasks.cards import task_url

# The page goes on to further leftovers as these are decided.
_UNDECIDED_SHOWN = 40
_LONGEST_LINE = 200


class VerdictChoice(NamedTuple):
    verdict: ReviewVerdict
    label: str
    key: str
    meaning: str


_CHOICES = (
    VerdictChoice(ReviewVerdict.KEPT, "Keep", "k", "Keep it for next week"),
    VerdictChoice(
        ReviewVerdict.POSTPONED, "Postpone", "p", "Postpone it until the week after next"
    ),
    VerdictChoice(ReviewVerdict.SOMEDAY, "Someday", "s", "Someday: put it aside with no date"),
    VerdictChoice(ReviewVerdict.DROPPED, "Drop", "d", "Drop it: archive it, or skip a repeat"),
)


class _VerdictForm(forms.Form):
    verdict = forms.TypedChoiceField(
        choices=[(each, each) for each in ReviewVerdict], coerce=ReviewVerdict
    )


@require_POST
def decide_leftover(request: UserRequest, day: date, task_id: str) -> HttpResponse:
    """Keep, postpone or drop a task in the review of the week that holds the day."""
    viewer, task = request.viewer, tasks.get(request.viewer, task_id)
    verdict = cleaned(_VerdictForm(request.POST))["verdict"]
    task = decide(viewer, week_to_review(viewer, day), task.id, verdict)
    return saved(request, f"{_outcome(viewer, task, verdict)}: {task.title}", undo=True)


def _outcome(viewer: Viewer, task: Task, verdict: ReviewVerdict) -> str:
    if verdict is ReviewVerdict.POSTPONED and task.snoozed_until:
        return f"Postponed until {formats.full_day(task.snoozed_until, viewer)}"
    if verdict is ReviewVerdict.DROPPED and task.rrule and task.status.is_open:
        return "Skipped"
    return "Kept for next week" if verdict is ReviewVerdict.KEPT else verdict.capitalize()


def _detail(viewer: Viewer, left: Leftover) -> str:
    task, block = left.task, left.block
    if left.decision:
        return _outcome(viewer, task, left.decision.verdict)
    if task.due_utc and task.is_overdue(viewer.now, viewer.zone):
        return f"Was due {mid_sentence(formats.day(task.due_utc, viewer))}"
    if block:
        verb = "Missed" if block.end_utc <= viewer.now else "Planned"
        return f"{verb} {mid_sentence(formats.when(block.start_utc, viewer))}"
    if task.due_utc:
        return f"Due {mid_sentence(formats.day(task.due_utc, viewer))}"
    return "Chosen for the week"


def _context(viewer: Viewer, week: Window) -> dict[str, Any]:
    report = report_on(viewer, week)
    undecided = [index for index, each in enumerate(report.leftovers) if not each.decision]
    end = undecided[_UNDECIDED_SHOWN] if len(undecided) > _UNDECIDED_SHOWN else None
    shown = report.leftovers[:end]
    any_url = reverse("decide-leftover", args=[week.first, "ID"])
    return {
        "report": report,
        "done": [(task, task_url(task)) for task in report.done],
        "rows": [
            (it, _detail(viewer, it), task_url(it.task), any_url.replace("ID", it.task.id))
            for it in shown
        ],
        "unshown": len(report.leftovers) - len(shown),
        "choices": _CHOICES,
    }


def _in_words(viewer: Viewer, context: Mapping[str, Any]) -> Iterator[str]:
    report: WeekReport = context["report"]

    def line(left: Leftover) -> str:
        outcome = _outcome(viewer, left.task, left.decision.verdict) if left.decision else ""
        return (
            f"{left.task.title} ({outcome[0].lower()}{outcome[1:]})" if outcome else left.task.title
        )

    yield from _listed("Done", [task.title for task in report.done], report.done_count)
    yield from _listed("Slipped", [line(it) for it in report.leftovers if it.has_slipped])
    yield from _listed("Still open", [line(it) for it in report.leftovers if not it.has_slipped])
    yield from _listed("Planned against done", list(map(_tally_words, report.tallies)))


def _tally_words(tally: SpaceTally) -> str:
    words = f"{tally.title}: {tally.done_tasks} of {tally.planned_tasks} done"
    done, planned = map(formats.duration, (tally.done_minutes, tally.planned_minutes))
    return f"{words}, {done} of {planned}" if tally.planned_minutes else words


def _listed(heading: str, texts: Sequence[str], total: int = 0) -> Iterator[str]:
    if texts:
        yield f"## {heading}"
        yield from (
            f"- {literal(truncatechars(text, _LONGEST_LINE))}" for text in texts[:MOST_LISTED]
        )
    if (rest := (total or len(texts)) - MOST_LISTED) > 0:
        yield f"- and {rest:,} more"


def _planning(viewer: Viewer, week: Window) -> NextStep:
    first = week_after(viewer, week)
    label = "plan next week" if first > viewer.today else "plan this week"
    return NextStep(label, reverse("planning:proposal", query={"week": first.isoformat()}))


SECTION = ReviewSection("tasks/review.html", 10, _context, _in_words, _planning)
