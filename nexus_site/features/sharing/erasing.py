"""Erases a shared space's partition, once nobody is a member of it.

The head goes last. Until then the worker can open the partition, and nothing can share the same id.
"""

import logging
from contextlib import suppress
from datetime import timedelta

from nexus_site.accounts.deletion import erase_items, erase_traces
from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.core.connection import table
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.sharing.seats import set_stage, stage_of
from nexus_site.lib.errors import NotFound
from nexus_site.reads.members import SharingStage, directory_key
from nexus_site.reads.spaces import spaces
from nexus_site.store import Check, Delete, Put, StoreError

logger = logging.getLogger(__name__)

_TYPE = "SPACE_ERASURE"
# In transactions. What is left after these is the worker's.
_STEPS_IN_A_REQUEST = 10
# The request has normally done what it will by then.
_WORKER_WAITS = timedelta(seconds=10)


def close(here: Work) -> None:
    """Call it in the commit that ends the last membership."""
    if space := spaces.find(here, here.partition.id):
        here.delete(space)
    set_stage(here, SharingStage.CLOSED)
    timer = Timer(
        due_at=here.now + _WORKER_WAITS,
        partition_id=here.partition.id,
        subject_type=_TYPE,
        subject_id=here.partition.id,
    )
    here.write(Put(timer.item()))
    here.on_commit(lambda work: _erase_if_small(timer))


def _erase_if_small(timer: Timer) -> None:
    """So that a space can be shared again at once."""
    try:
        if _erase(timer.partition_id, _STEPS_IN_A_REQUEST):
            table().delete(timer.key)
    except StoreError as error:
        logger.warning("Erasing a shared space is left for the worker: %s", error)


@timer_handler(_TYPE, lane="jobs")
def _erase_the_rest(viewer: Viewer, timer: Timer) -> None:
    _erase(timer.partition_id)


@rerun_on_clash
def _erase(space_id: str, most_steps: int | None = None) -> bool:
    """Returns whether it is gone. Each step holds only while the partition is the closed one."""
    with suppress(NotFound):
        here = Viewer.steward(space_id)
        if stage_of(here, space_id) is not SharingStage.CLOSED:
            return True
        partition, steps = here.partition, 0
        unchanged = Check(partition.head_key, partition.unchanged)
        is_hurried = most_steps is not None
        while erase_items(partition.key, partition.head_key, unchanged, is_hurried=is_hurried):
            steps += 1
            if steps == most_steps:
                return False
        erase_traces(space_id, spared_timers=_TYPE)
        head = Delete(partition.head_key, partition.unchanged)
        table().transact([head, Delete(directory_key(space_id))])
    return True
