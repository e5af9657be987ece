"""Items to offer while a title is being typed."""

from contextlib import suppress

from nexus_site.core.kinds import kind_of
from nexus_site.core.reference import Reference
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.reads.search import index
from nexus_site.reads.search.query import MAX_QUERY_LENGTH, SearchQuery


def suggest(viewer: Viewer, text: str, limit: int) -> list[Reference]:
    """Items with title words that begin as these do. With no text, those changed last.

    A series is offered as a whole, and so is an item one of whose parts matches.
    """
    query = SearchQuery(terms=tuple(text[:MAX_QUERY_LENGTH].split()), is_titles_only=True)
    entities = index.ranked(viewer, query, limit) if query.terms else index.recent(viewer, limit)
    references = []
    for entity in entities:
        with suppress(NotFound):
            kind = kind_of(entity)
            if kind.search and kind.search.whole_type:
                references.append(kind.found(viewer, entity, query.period).reference)
            else:
                references.append(kind.reference(viewer, entity))
    return references
