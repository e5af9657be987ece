"""What the templates in lists/slots/ need, beyond the list's own page."""

from typing import Any

from lists_app.discover.index import LIKE
from lists_app.models import CuratedList
from lists_app.tmdb import client
from nexus_site.accounts.views.show_once import full_url
from nexus_site.features.comments.views import page_section
from nexus_site.features.community.marks import mark_counts, marks_of
from nexus_site.features.community.showable import Visibility
from nexus_site.features.community.showing import Shown
from nexus_site.features.community.site_rules import site_rules
from nexus_site.web.request import UserRequest
from nexus_site.web.reversing import url_of


def slot_context(request: UserRequest, found: Shown[CuratedList]) -> dict[str, Any]:
    """A list that only its owner sees has no likes or comments to read."""
    viewer, curated = request.viewer, found.item
    has_readers = curated.visibility is not Visibility.PRIVATE or bool(curated.shared_space_id)
    ids = [curated.id] if has_readers and found.is_placed else []
    is_public = curated.visibility is Visibility.PUBLIC and not found.is_hidden
    return {
        "has_tmdb": client.is_on(),
        "likes": mark_counts(viewer, ids)[curated.id][LIKE] if ids else None,
        "is_liked": bool(ids and marks_of(viewer, LIKE, curated.TYPE, ids)),
        "comments": page_section(viewer, found) if has_readers else "",
        "is_public": is_public,
        "has_public_page": is_public and site_rules().has_public_pages,
        "address": full_url(request, url_of("lists:page", curated.id)),
    }
