"""Checks every user's and shared space's partition, while it is in use."""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nexus_site.core import intents
from nexus_site.core.connection import table
from nexus_site.core.entity import new_id
from nexus_site.core.keys import head_key, id_of_partition, space_partition, user_key
from nexus_site.core.kinds import all_kinds
from nexus_site.core.log import MOST_IN_HEAD, PAGE_PREFIX, Change, LogPage
from nexus_site.core.revision import Revision
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.features.comments import checking as comments
from nexus_site.features.data_checks import data_checks
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import utc_now
from nexus_site.ops.maintenance.backups.snapshot import is_user
from nexus_site.ops.maintenance.checks import derived, files, memberships, timers
from nexus_site.ops.maintenance.checks.findings import Finding, Suspicion, place_of, tried
from nexus_site.ops.maintenance.checks.survey import Survey
from nexus_site.ops.maintenance.checks.timers import Timers
from nexus_site.reads import catalogue
from nexus_site.reads.timeline import SPANS
from nexus_site.store import ABSENT, ConditionFailed, Contended, Item, Key, Query

logger = logging.getLogger(__name__)

_COUNTING_TRIES = 3

# A request or a worker that is at it applies many steps in this time.
WATCHED_FOR_SECONDS = 2


def check_data(*, repair: bool = False, with_files: bool = True) -> Iterator[Finding]:
    known = Timers()
    for key in known.unreadable:
        if repair:
            table().delete(key)
        yield Finding("", "timer", f"{key.partition} {key.sort} cannot be read", repair)
    rows: list[Item] = []
    picked: dict[str, list[Item]] = {topic: [] for topic in data_checks}
    for item in table().scan():
        if _is_live(item) or comments.marks_a_thread(item):
            rows.append(item)
        for check in data_checks.values():
            picked[check.topic] += [item] if check.wants(item) else []
    for thread_id in comments.threads_without_pointer(rows):
        if found := comments.problem_of_stray(thread_id, repair=repair):
            yield Finding("", "comments", f"thread {thread_id} {found[0]}", found[1])
    # By their own records, since a head can be what is missing.
    for partition_key in (item["PK"] for item in rows if _is_live(item)):
        # It may be deleted meanwhile.
        with suppress(NotFound):
            yield from _check_partition(partition_key, known, repair, with_files)
    yield from memberships.check(repair=repair)
    for topic, check in data_checks.items():
        yield from (Finding("", topic, *each) for each in check.problems(picked[topic], repair))


def _is_live(item: Item) -> bool:
    if is_user(item):
        return item.get("status") != "DELETING"
    return item["PK"] == item["SK"] and item.get("entityType") == Space.TYPE


def _check_partition(key: str, known: Timers, repair: bool, with_files: bool) -> Iterator[Finding]:
    yield from _check_head(key, repair)
    if step := stuck_intent(key):
        yield Finding(place_of(key), "change", f"{step} is committed and not applied", repair)
        # Opening the partition would apply it.
        if not repair:
            return
    viewer = Viewer.keeper_of(id_of_partition(key) or "", channel="check-data").personal
    yield from _check_items(viewer, known, repair)
    for problem in comments.problems_in(viewer, repair=repair):
        yield Finding(place_of(key), "comments", problem, repair)
    if with_files:
        yield from files.missing_bytes(viewer, repair=repair)
        for suspicion in files.of_orphans(viewer, known):
            yield from filter(None, [tried(viewer, suspicion, repair=repair)])


def _check_items(viewer: Viewer, known: Timers, repair: bool) -> Iterator[Finding]:
    survey, revision = Survey(viewer), viewer.revision
    suspicions = list(_suspicions(survey, known))
    for name in survey.unreadable:
        yield Finding(place_of(viewer.partition.key), "item", f"{name} cannot be read")
    if not survey.unreadable:
        yield from _check_counts(survey, revision, repair)
    for finding in filter(None, (tried(viewer, each, repair=repair) for each in suspicions)):
        if finding.is_repaired and finding.topic == "index" and table().indexes_lag:
            # The repair is not in the log, from which the hosts' mirrors learn of changes.
            catalogue.forget_user(viewer.partition.id)
        yield finding


def _suspicions(survey: Survey, known: Timers) -> Iterator[Suspicion]:
    for kind, entity, item in survey.entities():
        yield from derived.of_index_keys(survey.viewer, kind, entity, item)
        yield from timers.of_entity(survey.viewer, kind, entity, known)
    for item in survey.waiting:
        yield from timers.of_waiting(survey.viewer, item, known)
    yield from derived.of_guards(survey)
    yield from derived.of_links(survey, known)


def _check_counts(survey: Survey, revision: Revision, repair: bool) -> Iterator[Finding]:
    """Only a pass during which nothing was committed can be compared with the revision."""
    viewer = survey.viewer
    for _ in range(_COUNTING_TRIES):
        counts = {name: count for name, count in survey.counts.items() if count}
        if counts == revision.counts:
            return
        viewer.refresh()
        if viewer.revision == revision and (not repair or _recount(viewer, counts)):
            wrong = sorted({name for name, _ in counts.items() ^ revision.counts.items()})
            yield Finding(
                place_of(viewer.partition.key), "count", f"wrong for {', '.join(wrong)}", repair
            )
            return
        survey, revision = Survey(viewer), viewer.revision
        for _entity in survey.entities():
            pass
    logger.warning("%s kept changing, so its counts were not checked.", viewer.partition)


def _recount(viewer: Viewer, counts: dict[str, int]) -> bool:
    """The new epoch makes a commit that has read the old counts start again."""
    old = viewer.revision
    item = old.changed(counts=counts, epoch=new_id()).item(viewer.partition.key)
    try:
        table().put(item, old.unchanged)
    except (ConditionFailed, Contended):
        return False
    return True


def _check_head(key: str, repair: bool) -> Iterator[Finding]:
    id_ = id_of_partition(key) or ""
    is_shared = key == space_partition(id_)
    keys = [Key(key, key) if is_shared else user_key(id_), head_key(key)]
    record, head = map(table().batch_get(keys).get, keys)
    if head or not (record and _is_live(record)):
        return
    # Erasing a shared space begins with its head, and with its members' roles.
    if is_shared and not (tzid := memberships.zone_of_owner(id_)):
        return
    if repair:
        table().put(_new_head(key) | ({"tzid": tzid} if is_shared else {}), ABSENT)
    yield Finding(place_of(key), "count", f"{head_key(key).sort} is missing", repair)


def _new_head(partition_key: str) -> Item:
    """The last changes were lost with the old head, and stored items may name their revisions.

    Empty changes take their place, so that no number is used again and the log has no gap.
    """
    pages = table().query_all(Query.prefix(partition_key, PAGE_PREFIX, descending=True, limit=1))
    last = next((LogPage.from_item(page).last for page in pages), 0)
    made: dict[str, Any] = {"at": utc_now(), "channel": "check-data", "commit_id": new_id()}
    lost = range(last + 1, last + MOST_IN_HEAD + 1)
    page = LogPage.of([Change(revision=n, undo_id=n, items=(), **made) for n in lost])
    # A shared space is not asked for what has no mark.
    marks = dict.fromkeys([SPANS, *(kind.type for kind in all_kinds())], page.last)
    return Revision(number=page.last, marks=marks, recent=page.packed()).item(partition_key)


def stuck_intent(key: str) -> str | None:
    place = _next_step(key)
    if place is None:
        return None
    time.sleep(WATCHED_FOR_SECONDS)
    return place if _next_step(key) == place else None


def _next_step(key: str) -> str | None:
    """The sort key of the next step."""
    intent_id = (table().get(head_key(key)) or {}).get(intents.PENDING)
    if intent_id is None:
        return None
    step = next(intents.steps_of(table(), key, intent_id), None)
    return str(step["SK"]) if step else f"{intents.TYPE}#{intent_id}"
