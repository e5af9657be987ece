"""A list's latest additions, as Atom (RFC 4287)."""

import re
from collections.abc import Callable
from datetime import datetime
from itertools import islice
from uuid import NAMESPACE_URL, uuid5

from django.utils.feedgenerator import Atom1Feed
from django.utils.html import linebreaks

from lists_app.models import CuratedList, ListItem
from lists_app.repositories import list_items
from nexus_site.features.community.showing import Shown
from nexus_site.store import Query
from nexus_site.web.reversing import url_of

ENTRIES = 50
CONTENT_TYPE = "application/atom+xml; charset=utf-8"
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


class _ListFeed(Atom1Feed):
    def latest_post_date(self) -> datetime:
        """Django's is the present moment for an empty feed, which would change it each time."""
        return max([self.feed["edited_at"], *(each["updateddate"] for each in self.items)])  # type: ignore[no-any-return]


def atom_of(
    found: Shown[CuratedList], curator: str, summary: str, address_of: Callable[[str], str]
) -> bytes:
    curated, page_url = found.item, address_of(url_of("lists:page", found.item.id))
    feed = _ListFeed(
        curated.title,
        page_url,
        summary,
        subtitle=summary or None,
        author_name=curator or "Nexus",
        feed_url=address_of(url_of("lists:feed", curated.id)),
        feed_guid=_atom_id(curated.id),
        edited_at=curated.updated_at,
    )
    prefix = f"{ListItem.TYPE}#{curated.id}-"
    newest = Query.prefix(found.there.partition.key, prefix, descending=True, limit=ENTRIES)
    for item in map(list_items.decode, islice(found.there.read(newest), ENTRIES)):
        note = item.as_seen(found).curator_note
        feed.add_item(
            item.full_title,
            page_url,
            linebreaks(note, autoescape=True) if note else item.kind.label,
            unique_id=_atom_id(item.id),
            pubdate=item.created_at,
            updateddate=item.updated_at,
        )
    return _NOT_IN_XML.sub("", feed.writeString("utf-8")).encode()


def _atom_id(id_: str) -> str:
    """It stays the same when the site's address changes."""
    return uuid5(NAMESPACE_URL, f"nexus:{id_}").urn
