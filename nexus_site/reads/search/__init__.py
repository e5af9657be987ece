"""Finds a user's items by their words. See docs/search.md."""

from nexus_site.reads.search.query import MAX_QUERY_LENGTH, SearchQuery
from nexus_site.reads.search.results import Hit, Results, recent, search
from nexus_site.reads.search.suggestions import suggest

__all__ = ["MAX_QUERY_LENGTH", "Hit", "Results", "SearchQuery", "recent", "search", "suggest"]
