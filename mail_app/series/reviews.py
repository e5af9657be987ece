"""The task that "Review this" makes, which follows its series through replies and revisions."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.urls import reverse

from mail_app.links.mail_link import MailLink, link_as_reader
from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.patches.effort import review_minutes
from mail_app.patches.series import PatchSeries, SeriesState
from mail_app.reading.marks import own_prefix
from mail_app.series.reading import (
    all_revisions,
    find_series,
    patches_to_apply,
    series_id,
    series_in,
)
from mail_app.series.states import link_of, set_state, states_of
from mail_app.store.hooks import MailArrival
from mail_app.store.places import holder_of
from nexus_site.api.actions import run_action
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_named
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.previews import counted
from nexus_site.lib.errors import Refusal
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.markdown.escaping import literal
from nexus_site.reads.members import active_members
from nexus_site.store import Key, Put, Query

logger = logging.getLogger(__name__)

# A task as the API gives it, since one app imports no other.
TaskFields = dict[str, Any]


@dataclass(frozen=True)
class SeriesReview:
    """What Nexus last wrote into a task. Where the task differs, the user has edited it."""

    # The series on which the review was begun, and the revision that the task is now about.
    key: str
    revision_key: str
    task_id: str
    title: str
    summary: str
    minutes: int
    # The part of `minutes` that went into earlier revisions.
    spent: int = 0


def review_series(
    viewer: Viewer, mailing_list: MailingList, series: PatchSeries
) -> tuple[TaskFields, bool]:
    """The one task that serves every revision, and whether there was anything to change."""
    revisions = all_revisions(mailing_list, series)
    link = _stored_link(viewer, mailing_list, revisions[-1])
    before = [each.version for _, each in _reviews(viewer, mailing_list, revisions)]
    task = _review(viewer, mailing_list, revisions, link)
    return task, task["version"] not in before


def review_task(
    viewer: Viewer, mailing_list: MailingList, revisions: Sequence[PatchSeries]
) -> Entity | None:
    """The user's task for these revisions of one series."""
    return next((task for _, task in _reviews(viewer, mailing_list, revisions)), None)


def is_finished(task: Entity) -> bool:
    return _fields_of(task)["status"] in ("COMPLETED", "ARCHIVED")


def stored_reviews(viewer: Viewer, mailing_list: MailingList) -> list[SeriesReview]:
    rows = viewer.personal.read(Query.prefix(*_row_key(viewer, mailing_list, "")))
    return [SeriesReview(**each["review"]) for each in rows]


@use_case
def adopt_review(work: Work, /, mailing_list: MailingList, review: SeriesReview) -> None:
    """For one that comes from an export. The user's own review of that series goes before it."""
    rows = work.personal.fetch([_row_key(work, mailing_list, review.key)]).values()
    tasks = kind_named("TASK").repository
    if not any(tasks.find(work, each["review"]["task_id"]) for each in rows):
        _remember(work, mailing_list, review)


def _stored_link(viewer: Viewer, mailing_list: MailingList, series: PatchSeries) -> MailLink:
    link = link_of(viewer, mailing_list, series)
    if not link.version:
        link_as_reader(viewer, mailing_list, link.about, link.key, link.title, link.message_id)
        viewer.refresh()
    return link


def _row_key(viewer: Viewer, mailing_list: MailingList, series_key: str) -> Key:
    return viewer.personal.key(f"{own_prefix(mailing_list.store_id)}REVIEW#{series_key}")


def _reviews(
    viewer: Viewer, mailing_list: MailingList, revisions: Sequence[PatchSeries]
) -> list[tuple[SeriesReview, Entity]]:
    """Those whose task still exists. One that has followed another part of a split is left out."""
    keys = [key for each in revisions for key in each.known_keys]
    rows = viewer.personal.fetch(_row_key(viewer, mailing_list, key) for key in keys)
    found = [SeriesReview(**each["review"]) for each in rows.values()]
    tasks = kind_named("TASK").repository.find_many(viewer, [each.task_id for each in found])
    return [
        (each, tasks[each.task_id])
        for each in found
        if each.task_id in tasks and each.revision_key in keys
    ]


def _fields_of(task: Entity) -> TaskFields:
    return task.model_dump(mode="json", by_alias=True)


@use_case
def _review(
    work: Work, /, mailing_list: MailingList, revisions: list[PatchSeries], link: MailLink
) -> TaskFields:
    latest = revisions[-1]
    state = states_of(work, mailing_list, [latest])[latest.key]
    if state is SeriesState.NEW and work.can_edit(mailing_list):
        set_state(work, mailing_list, latest, SeriesState.REVIEWING)
    for review, entity in _reviews(work, mailing_list, revisions):
        fields, reopens = _fields_of(entity), is_finished(entity)
        return _update(work, mailing_list, latest, link, review, fields, reopens=reopens)
    title, summary, minutes = _wording(mailing_list, latest)
    fields = {"title": title, "description": summary, "effortMinutes": minutes}
    task: TaskFields = run_action(
        work,
        "create_task",
        fields | {"chosenWeek": work.today, "links": [{"type": link.TYPE, "id": link.id}]},
    )
    key = latest.lead_key
    _remember(work, mailing_list, SeriesReview(key, key, task["id"], title, summary, minutes))
    return task


def _update(
    work: Work,
    mailing_list: MailingList,
    latest: PatchSeries,
    link: MailLink,
    review: SeriesReview,
    task: TaskFields,
    *,
    reopens: bool,
) -> TaskFields:
    title, summary, minutes = _wording(mailing_list, latest)
    is_revised = review.revision_key not in latest.known_keys
    # The planner takes what has been done off the effort, so a new round is added to that.
    spent = _minutes_spent(work, task["id"]) if is_revised or reopens else review.spent
    wanted = {"description": task["description"].replace(review.summary, summary, 1)}
    if task["title"] == review.title:
        wanted["title"] = title
    if task["effortMinutes"] == review.minutes:
        wanted["effortMinutes"] = spent + minutes
    if is_revised and all(each["id"] != link.id for each in task["links"]):
        wanted["links"] = [*task["links"], {"type": link.TYPE, "id": link.id}]
    if reopens:
        wanted |= {"status": "BACKLOG", "chosenWeek": work.today}
    if changes := {name: value for name, value in wanted.items() if task[name] != value}:
        task = run_action(work, "edit_task", {"taskId": task["id"], **changes})
    written = replace(review, title=title, summary=summary, minutes=spent + minutes, spent=spent)
    if (written := replace(written, revision_key=latest.lead_key)) != review:
        _remember(work, mailing_list, written)
    return task


def _minutes_spent(work: Work, task_id: str) -> int:
    timed = run_action(work.committed, "read_time_spent", {"taskId": task_id})
    return int(timed["spentMinutes"])


def _remember(work: Work, mailing_list: MailingList, review: SeriesReview) -> None:
    place = _row_key(work, mailing_list, review.key).attributes()
    work.write(Put(place | {"entityType": "MAIL_REVIEW", "review": asdict(review)}))


def _wording(mailing_list: MailingList, series: PatchSeries) -> tuple[str, str, int]:
    """The task's title, the paragraph in its description, and its effort."""
    patches = patches_to_apply(mailing_list, series)
    version = f" v{series.version}" * (series.version > 1)
    url = reverse("mail:series", args=[mailing_list.id, series_id(mailing_list, series.key)])
    size = f"{len(patches)} {'patch' if len(patches) == 1 else 'patches'}"
    if len(patches) < series.total:
        size = f"{len(patches)} of {series.total} patches"
    added = sum(each.diff.added for each in patches)
    removed = sum(each.diff.removed for each in patches)
    files = counted({"file": len({it for each in patches for it in each.diff.files})}).lower()
    summary = (
        f"[Revision {series.version}]({url}) from {literal(series.author_name or series.author)}:"
        f" {'a pull request' if series.is_pull_only else size},"
        f" {added:,} lines added and {removed:,} removed in {files}."
    )
    if count := series.reply_count:
        summary += f" {count:,} {'reply' if count == 1 else 'replies'} so far."
    title = clipped(f"Review{version}: {series.title}", MAX_TITLE_LENGTH).strip()
    return title, summary, review_minutes(patches)


def update_reviews(mailing_list: MailingList, arrivals: list[MailArrival], **_: object) -> None:
    """Receives `mail_arrived`. Only a user whose task changes has anything written."""
    reviewers = [each for each in _readers(mailing_list) if _has_reviews(each, mailing_list)]
    if not reviewers:
        return
    touched = series_in(mailing_list, (each.discussion.key for each in arrivals))
    histories = [all_revisions(mailing_list, each) for each in touched]
    for viewer in reviewers:
        keys = (key for history in histories for each in history for key in each.known_keys)
        rows = viewer.fetch({_row_key(viewer, mailing_list, key) for key in keys})
        for row in rows.values():
            try:
                _follow(viewer, mailing_list, SeriesReview(**row["review"]))
            except Refusal as refusal:
                # The task may be in a space that its reviewer can no longer edit.
                logger.info("A review task was not updated: %s", type(refusal).__name__)


def _readers(mailing_list: MailingList) -> Iterable[Viewer]:
    holder_id = holder_of(mailing_list.store_id)
    keeper = Viewer.keeper_of(holder_id) if holder_id else None
    if not keeper or not keeper.is_steward:
        return [keeper] if keeper else []
    return (Viewer.load(it.id, "worker") for it in active_members(keeper, keeper.partition.id))


def _has_reviews(viewer: Viewer, mailing_list: MailingList) -> bool:
    query = Query.prefix(*_row_key(viewer, mailing_list, ""), limit=1)
    return any(viewer.personal.read(query)) and bool(mailing_lists.find(viewer, mailing_list.id))


def _follow(viewer: Viewer, mailing_list: MailingList, review: SeriesReview) -> None:
    series = find_series(mailing_list, review.revision_key)
    if series and kind_named("TASK").repository.find(viewer, review.task_id):
        revisions = all_revisions(mailing_list, series)
        link = _stored_link(viewer, mailing_list, revisions[-1])
        _catch_up(viewer, mailing_list, revisions, link, review.key)


@use_case
def _catch_up(
    work: Work, /, mailing_list: MailingList, revisions: list[PatchSeries], link: MailLink, key: str
) -> None:
    """A new revision is new work, so it reopens a completed task. An archived one stays shut."""
    latest = revisions[-1]
    for review, entity in _reviews(work, mailing_list, revisions):
        task = _fields_of(entity)
        if review.key == key and task["status"] != "ARCHIVED":
            reopens = task["status"] == "COMPLETED" and review.revision_key not in latest.known_keys
            _update(work, mailing_list, latest, link, review, task, reopens=reopens)
