"""The "Links" and "Linked from" sections of every item's panel."""

from itertools import islice
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from nexus_site.core.linkable import Linkable
from nexus_site.core.reference import Target
from nexus_site.core.viewer import Viewer
from nexus_site.features.links.reading import incoming, outgoing
from nexus_site.web.addresses import address_about
from nexus_site.web.panel_sections import PanelItem, PanelSection
from nexus_site.web.scrolling import PAGE_SIZE


def _links(viewer: Viewer, item: PanelItem) -> dict[str, Any] | None:
    if not isinstance(item.entity, Linkable):
        return None
    url, own = reverse("unlink", args=[item.entity.TYPE, item.entity.id]), set(item.entity.links)

    def removal_url(picked: Target | None) -> str:
        if picked is None or picked not in own:
            return ""
        return f"{url}?{urlencode(picked.model_dump(mode='json', exclude_none=True))}"

    links = outgoing(viewer, item.entity, item.reference.recurrence_id)
    return {"links": [(link.reference, removal_url(link.picked)) for link in links]}


def _backlinks(viewer: Viewer, item: PanelItem) -> dict[str, Any] | None:
    return newest_backlinks(viewer, item, PAGE_SIZE) if isinstance(item.entity, Linkable) else None


def newest_backlinks(viewer: Viewer, item: PanelItem, count: int) -> dict[str, Any]:
    found = list(islice(incoming(viewer, *item, expected=count + 1), count + 1))
    address = address_about("backlinks", item.reference.target)
    return {
        "backlinks": [(link.reference, link.sentence) for link in found[:count]],
        "more_url": f"{address}&rows={4 * count}" if len(found) > count else "",
    }


SECTIONS = (
    PanelSection("links/links.html", 40, _links),
    PanelSection("links/backlinks.html", 41, _backlinks),
)
