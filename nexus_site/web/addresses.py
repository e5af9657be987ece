"""Addresses that name an item of any kind, or one occurrence of it, in their query string."""

from urllib.parse import urlencode

from django.http import QueryDict
from django.urls import reverse

from nexus_site.core.reference import Reference, Target
from nexus_site.core.targets import reference_to
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound


def address_about(route: str, target: Target) -> str:
    return f"{reverse(route)}?{urlencode(target.model_dump(mode='json', exclude_none=True))}"


def item_named_in(viewer: Viewer, query: QueryDict) -> Reference:
    given = {name: query[name] for name in ("type", "id", "recurrenceId") if name in query}
    reference = reference_to(viewer, Target.checked(**given))
    if reference is None:
        raise NotFound
    return reference
