"""Writes the SQLite file afresh once a day.

SQLite overwrites what is deleted, but not the stale copy that a row can leave within a page when
it is moved to another.
"""

import logging
import shutil
import time

from django.conf import settings

from nexus_site.core.connection import configured_table
from nexus_site.store import StoreError
from nexus_site.store.sqlite import SqliteTable

logger = logging.getLogger(__name__)

# Writers wait meanwhile, and a larger file could outlast their patience.
MAX_BYTES = 200 * 2**20
_EVERY_SECONDS = 24 * 3600
# One copy is temporary and one goes through the write-ahead log. The third is to spare.
_COPIES = 3


def compact_if_due() -> None:
    if settings.NEXUS_STORE != "sqlite":
        return
    table = configured_table()
    assert isinstance(table, SqliteTable)
    mark = table.path.with_suffix(".compacted")
    try:
        if not mark.exists():
            mark.touch()
        if time.time() - mark.stat().st_mtime < _EVERY_SECONDS:
            return
        mark.touch()
        if table.path.stat().st_size <= min(MAX_BYTES, shutil.disk_usage(mark).free // _COPIES):
            table.compact()
    except (StoreError, OSError) as error:
        logger.warning("The SQLite file could not be compacted: %s", error)
