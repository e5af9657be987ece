"""What a kind tells search about its items."""

from collections.abc import Set
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from nexus_site.core.entity import Entity, own_fields
from nexus_site.core.reference import Reference
from nexus_site.lib.moments import Moment


@dataclass(frozen=True)
class Searchable:
    title: str
    text: str
    # The time that ranks it and that date filters look at, or the first of its times.
    at: Moment
    # The last of them, if it goes on or repeats.
    until: Moment | None = None
    tags: Set[str] = frozenset()
    # The item that it is a part of, such as its series. An item is found once.
    part_of: str | None = None
    # It is found only while this id is among its kind's `live_containers`.
    container: str | None = None


def plain_searchable(entity: Entity) -> Searchable:
    """The title, the other text fields and the `tags`."""
    values = {name: getattr(entity, name) for name in own_fields(type(entity))}
    title, tags = values.pop("title"), values.pop("tags", frozenset())
    text = "\n".join(value for value in values.values() if type(value) is str)
    return Searchable(title, text, entity.updated_at, tags=tags)


class Period(NamedTuple):
    """The days from `since` up to, but without, `before`. None leaves that end open."""

    since: date | None = None
    before: date | None = None


class Found(NamedTuple):
    """Where a search result leads."""

    reference: Reference
    # The page to show behind its panel, when the one that is open will not do.
    page_url: str = ""
    # What holds it, such as its calendar.
    place: str = ""
