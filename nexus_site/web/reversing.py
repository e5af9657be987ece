"""Quicker forms of `reverse`, for pages that have hundreds of links."""

from collections.abc import Hashable
from datetime import date
from functools import lru_cache

from django.urls import reverse

_ANY_ID, _ANY_DAY = "ID", date.max.isoformat()


@lru_cache(maxsize=4_096)
def url_of(route: str, *args: Hashable) -> str:
    return reverse(route, args=args)


def item_url(route: str, entity_id: str) -> str:
    """For a route that takes only an id. Ids hold nothing that a URL must escape."""
    return url_of(route, _ANY_ID).replace(_ANY_ID, entity_id)


def day_url(route: str, day: date) -> str:
    """For a route that takes only a date."""
    return url_of(route, date.max).replace(_ANY_DAY, day.isoformat())
