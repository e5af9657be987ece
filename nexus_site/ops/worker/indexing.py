"""Keeps the search index of every user and shared space built, so that no search waits."""

import logging
import time
from contextlib import suppress
from threading import Event, Thread

from django.conf import settings

from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.reads import catalogue
from nexus_site.reads.catalogue.files import path_of
from nexus_site.reads.members import all_partition_ids
from nexus_site.reads.search.sources import search_sources
from nexus_site.store import Unavailable

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 3
# Looking at every user takes at most one part in this many of the worker's time.
_REST_TO_WORK = 50
# While many users write, catching up less often leaves the cores to them. A search catches up too.
_REST_TO_INDEXING, _LONGEST_REST_SECONDS = 20, 15

# Jobs pause while this is clear. Two busy threads take longer together than one after the other.
indexer_is_idle = Event()
indexer_is_idle.set()


def start_indexing() -> None:
    """On DynamoDB the worker may share no disk with the web server, and each look is billed."""
    if settings.NEXUS_STORE == "sqlite":
        Thread(target=Indexer().run, name="indexing", daemon=True).start()


class Indexer:
    def __init__(self) -> None:
        self._indexed: dict[str, tuple[object, ...]] = {}

    def run(self) -> None:
        pause: float = LOOK_EVERY_SECONDS
        while True:
            time.sleep(pause)
            with suppress(Unavailable):
                started = time.thread_time()
                behind = self.partitions_behind()
                pause = max(LOOK_EVERY_SECONDS, _REST_TO_WORK * (time.thread_time() - started))
                for partition_id in behind:
                    self.index(partition_id)
                spent = time.thread_time() - started
                pause = max(pause, min(_REST_TO_INDEXING * spent, _LONGEST_REST_SECONDS))

    def partitions_behind(self) -> list[str]:
        behind = []
        for id_ in all_partition_ids():
            with suppress(NotFound):
                if self._indexed.get(id_) != _state(_viewer(id_)):
                    behind.append(id_)
        return behind

    def index(self, partition_id: str) -> None:
        """An index that cannot be built is tried again after the partition's next change."""
        with suppress(NotFound):
            viewer, is_built = _viewer(partition_id), True
            indexer_is_idle.clear()
            try:
                catalogue.refresh(viewer)
                is_built = all(each.build_index(viewer) for each in search_sources)
            except Unavailable:
                raise
            except Exception:
                logger.exception("The search index of %s could not be built.", viewer.partition)
            finally:
                indexer_is_idle.set()
            self._indexed[partition_id] = _state(viewer) if is_built else ()


def _viewer(partition_id: str) -> Viewer:
    return Viewer.keeper_of(partition_id).personal


def _state(viewer: Viewer) -> tuple[object, ...]:
    """Deleting something for good removes the file."""
    others = (each.index_state(viewer) for each in search_sources)
    return viewer.revision.epoch, viewer.revision.number, path_of(viewer).exists(), *others
