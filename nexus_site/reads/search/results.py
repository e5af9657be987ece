"""A search, from a query to hits that are ready to show."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_of
from nexus_site.core.reference import Reference
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.markdown.links import links_as_words
from nexus_site.reads.search import index
from nexus_site.reads.search.excerpts import ExcerptPart, Highlighter
from nexus_site.reads.search.query import SearchQuery
from nexus_site.reads.search.spelling import respelt


@dataclass(frozen=True)
class Hit:
    reference: Reference
    page_url: str
    place: str
    # Of its kind, such as "Events".
    heading: str
    plain_excerpt: str
    # Marking is slow and the API has no use for it, so matches are marked only when asked for.
    highlighter: Highlighter = field(compare=False)
    # The part of the page that its link fills.
    opens: str = "panel"

    @cached_property
    def title(self) -> list[ExcerptPart]:
        return self.highlighter.whole(self.reference.title)

    @cached_property
    def excerpt(self) -> list[ExcerptPart]:
        return self.highlighter.whole(self.plain_excerpt)


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    has_more: bool = False
    # The words that were looked for instead, because nothing matched those that were typed.
    near_spelling: str = ""
    # An index is still being built, so asking again may find more.
    is_partial: bool = False


def search(viewer: Viewer, query: SearchQuery, limit: int, offset: int = 0) -> Results:
    if query.is_empty:
        return Results([])
    used, entities = query, index.ranked(viewer, query, limit + 1, offset)
    if not entities and not query.is_loose and not (offset and index.ranked(viewer, query, 1)):
        used = respelt(viewer, query)
        entities = index.ranked(viewer, used, limit + 1, offset) if used != query else []
    near_spelling = " ".join(used.terms) if entities and used != query else ""
    return Results(_hits(viewer, entities[:limit], used), len(entities) > limit, near_spelling)


def recent(viewer: Viewer, limit: int) -> list[Hit]:
    return _hits(viewer, index.recent(viewer, limit), SearchQuery())


def _hits(viewer: Viewer, entities: Iterable[Entity], query: SearchQuery) -> list[Hit]:
    highlighter, hits = Highlighter(query.phrases), []
    for entity in entities:
        kind = kind_of(entity)
        with suppress(NotFound):
            found = kind.found(viewer, entity, query.period)
            excerpt = highlighter.excerpt(_text_of(viewer, entity))
            hits.append(Hit(*found, kind.plural, excerpt, highlighter))
    return hits


def _text_of(viewer: Viewer, entity: Entity) -> str:
    if (source := kind_of(entity).search) is None:
        return ""
    text = source.text(entity)
    tags = (f"#{tag}" for tag in sorted(text.tags))
    return " ".join([source.companion_text(viewer, entity), links_as_words(text.text), *tags])
