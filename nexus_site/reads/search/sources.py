"""Lets an app add to the site's search what it keeps outside the catalogue."""

from abc import ABC, abstractmethod
from dataclasses import replace

from nexus_site.core.viewer import Viewer
from nexus_site.reads.search import index
from nexus_site.reads.search.query import SearchQuery
from nexus_site.reads.search.results import Results, search


class SearchSource(ABC):
    """Each method must read nothing for a viewer who has none of its things."""

    @abstractmethod
    def find(self, viewer: Viewer, query: SearchQuery, limit: int, offset: int) -> Results: ...

    @abstractmethod
    def index_state(self, here: Viewer) -> tuple[object, ...]:
        """For one partition. The worker calls `build_index` whenever it has changed."""

    @abstractmethod
    def build_index(self, here: Viewer) -> bool:
        """Works for a few seconds at most, and returns whether the index is complete."""


search_sources: list[SearchSource] = []


def add_search_source(source: SearchSource) -> None:
    search_sources.append(source)


def search_everywhere(viewer: Viewer, query: SearchQuery, limit: int, offset: int = 0) -> Results:
    """The items first, and then what each source finds. Any exact match beats a near spelling."""
    items = search(viewer, query, limit, offset)
    if items.has_more and not items.near_spelling:
        return items
    hits = [] if items.near_spelling else items.hits
    skipped = 0 if hits or not offset else offset - len(index.ranked(viewer, query, offset))
    has_more = is_partial = False
    for source in search_sources:
        found = source.find(viewer, query, limit - len(hits), skipped)
        if skipped and not found.hits:
            skipped -= len(source.find(viewer, query, skipped, 0).hits)
        else:
            skipped = 0
        hits, has_more = hits + found.hits, has_more or found.has_more
        is_partial |= found.is_partial
    if items.near_spelling and not hits:
        return replace(items, is_partial=is_partial)
    return Results(hits, has_more, is_partial=is_partial)
