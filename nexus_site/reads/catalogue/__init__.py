"""A disposable SQLite copy of one user's items, for search and for lists that have no key.

It is caught up from the change log before it answers, and rebuilt when it is missing or damaged.
"""

from nexus_site.reads.catalogue.erasures import forget_user
from nexus_site.reads.catalogue.files import read_memo, write_memo
from nexus_site.reads.catalogue.folding import fold_title
from nexus_site.reads.catalogue.lists import (
    Outline,
    among,
    count,
    every,
    facet_counts,
    ids,
    outlines,
    page,
    position_at,
)
from nexus_site.reads.catalogue.texts import refresh, titled

__all__ = [
    "Outline",
    "among",
    "count",
    "every",
    "facet_counts",
    "fold_title",
    "forget_user",
    "ids",
    "outlines",
    "page",
    "position_at",
    "read_memo",
    "refresh",
    "titled",
    "write_memo",
]
