"""Removes what people have kept about a list, once its mail has been erased."""

from contextlib import suppress
from typing import Any

from mail_app.reading.marks import own_prefix
from nexus_site.core.connection import table
from nexus_site.core.keys import user_partition
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.reads.members import everyone_of
from nexus_site.store import Key, Query


def erase_own_rows(store_id: str, holder_id: str | None, **signal: Any) -> None:
    if holder_id is None:
        return
    user_ids = [holder_id]
    with suppress(NotFound):
        user_ids += everyone_of(Viewer.steward(holder_id), holder_id)
    for user_id in user_ids:
        rows = table().query_all(Query.prefix(user_partition(user_id), own_prefix(store_id)))
        for key in list(map(Key.of, rows)):
            table().delete(key)
