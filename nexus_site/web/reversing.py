"""Builds URLs: quicker forms of `reverse`, and query strings that name an item."""

from collections.abc import Hashable
from datetime import date
from functools import lru_cache
from urllib.parse import urlencode

from django.http import QueryDict
from django.urls import reverse

from nexus_site.core.reference import Reference, Target
from nexus_site.core.targets import reference_to
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound

_ANY_ID, _ANY_DAY = "ID", date.max.isoformat()


@lru_cache(maxsize=4_096)
def url_of(route: str, *args: Hashable) -> str:
    return reverse(route, args=args)


def item_url(route: str, entity_id: str) -> str:
    """The route takes only an id. Ids hold nothing that a URL must escape."""
    return url_of(route, _ANY_ID).replace(_ANY_ID, entity_id)


def day_url(route: str, day: date) -> str:
    """The route takes only a date."""
    return url_of(route, date.max).replace(_ANY_DAY, day.isoformat())


def address_about(route: str, target: Target) -> str:
    return f"{reverse(route)}?{urlencode(target.model_dump(mode='json', exclude_none=True))}"


def item_named_in(viewer: Viewer, query: QueryDict) -> Reference:
    given = {name: query[name] for name in ("type", "id", "recurrenceId") if name in query}
    reference = reference_to(viewer, Target.checked(**given))
    if reference is None:
        raise NotFound
    return reference
