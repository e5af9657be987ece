"""Checks every account, while it is in use."""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nexus_site.core import intents
from nexus_site.core.connection import table
from nexus_site.core.entity import new_id
from nexus_site.core.keys import revision_key, user_partition
from nexus_site.core.log import MOST_IN_HEAD, PAGE_PREFIX, Change, LogPage
from nexus_site.core.revision import Revision
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import utc_now
from nexus_site.ops.maintenance.backups.snapshot import is_user
from nexus_site.ops.maintenance.checks import derived, files, timers
from nexus_site.ops.maintenance.checks.findings import Finding, Suspicion, tried
from nexus_site.ops.maintenance.checks.survey import Survey
from nexus_site.ops.maintenance.checks.timers import Timers
from nexus_site.reads import catalogue
from nexus_site.store import ABSENT, ConditionFailed, Contended, Item, Query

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
    users = (item for item in table().scan() if is_user(item))
    for user_id in [user["id"] for user in users if user.get("status") != "DELETING"]:
        # The user may be deleted meanwhile.
        with suppress(NotFound):
            yield from _check_revision(user_id, repair)
            if step := stuck_intent(user_id):
                yield Finding(user_id, "change", f"{step} is committed and not applied", repair)
                # Loading the account would apply it.
                if not repair:
                    continue
            viewer = Viewer.load(user_id, channel="check-data")
            yield from _check_account(viewer, known, repair)
            if with_files:
                yield from files.missing_bytes(viewer, repair=repair)
                for suspicion in files.of_orphans(viewer, known):
                    yield from filter(None, [tried(viewer, suspicion, repair=repair)])


def _check_account(viewer: Viewer, known: Timers, repair: bool) -> Iterator[Finding]:
    survey, revision = Survey(viewer), viewer.revision
    suspicions = list(_suspicions(survey, known))
    for name in survey.unreadable:
        yield Finding(viewer.user_id, "item", f"{name} cannot be read")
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
            yield Finding(viewer.user_id, "count", f"wrong for {', '.join(wrong)}", repair)
            return
        survey, revision = Survey(viewer), viewer.revision
        for _entity in survey.entities():
            pass
    logger.warning("User %s kept writing, so their counts were not checked.", viewer.user_id)


def _recount(viewer: Viewer, counts: dict[str, int]) -> bool:
    """The new epoch makes a commit that has read the old counts start again."""
    old = viewer.revision
    item = old.changed(counts=counts, epoch=new_id()).item(viewer.partition.key)
    try:
        table().put(item, old.unchanged)
    except (ConditionFailed, Contended):
        return False
    return True


def _check_revision(user_id: str, repair: bool) -> Iterator[Finding]:
    user, head = map(table().batch_get(Viewer.keys(user_id)).get, Viewer.keys(user_id))
    if head or not user or user.get("status") == "DELETING":
        return
    if repair:
        table().put(_new_head(user_partition(user_id)), ABSENT)
    yield Finding(user_id, "count", f"{revision_key(user_id).sort} is missing", repair)


def _new_head(partition_key: str) -> Item:
    """The last changes were lost with the old head, and stored items may name their revisions.

    Empty changes take their place, so that no number is used again and the log has no gap.
    """
    pages = table().query_all(Query.prefix(partition_key, PAGE_PREFIX, descending=True, limit=1))
    last = next((LogPage.from_item(page).last for page in pages), 0)
    made: dict[str, Any] = {"at": utc_now(), "channel": "check-data", "commit_id": new_id()}
    lost = range(last + 1, last + MOST_IN_HEAD + 1)
    page = LogPage.of([Change(revision=n, undo_id=n, items=(), **made) for n in lost])
    return Revision(number=page.last, recent=page.packed()).item(partition_key)


def stuck_intent(user_id: str) -> str | None:
    place = _place(user_id)
    if place is None:
        return None
    time.sleep(WATCHED_FOR_SECONDS)
    return place if _place(user_id) == place else None


def _place(user_id: str) -> str | None:
    """The sort key of the next step."""
    intent_id = (table().get(revision_key(user_id)) or {}).get(intents.PENDING)
    if intent_id is None:
        return None
    step = next(intents.steps_of(table(), user_partition(user_id), intent_id), None)
    return str(step["SK"]) if step else f"{intents.TYPE}#{intent_id}"
