"""Items to offer while a title is being typed."""

from contextlib import suppress

from nexus_site.core.account import Account
from nexus_site.core.kinds import kind_of
from nexus_site.core.reference import Reference
from nexus_site.core.search import index
from nexus_site.core.search.query import MAX_QUERY_LENGTH, Query
from nexus_site.lib.errors import NotFound


def suggest(account: Account, text: str, limit: int) -> list[Reference]:
    """Items with title words that begin as these do. With no text, those changed last.

    A series is offered as a whole.
    """
    query = Query(terms=tuple(text[:MAX_QUERY_LENGTH].split()), is_titles_only=True)
    entities = index.ranked(account, query, limit) if query.terms else index.recent(account, limit)
    references = []
    for entity in entities:
        with suppress(NotFound):
            references.append(kind_of(entity).reference(account, entity))
    return references
