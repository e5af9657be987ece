"""What links to any part of a discussion."""

from collections.abc import Collection
from itertools import islice

from mail_app.links.mail_link import links_of
from mail_app.mailing_list import MailingList
from nexus_site.core.kinds import kind_of
from nexus_site.core.reference import Reference
from nexus_site.core.viewer import Viewer
from nexus_site.features.links.reading import incoming

_MOST_LINKS, _MOST_SOURCES = 20, 10


def backlinks_of(
    viewer: Viewer, mailing_list: MailingList, message_keys: Collection[str]
) -> list[Reference]:
    """Discussions that have merged can each have had a link, and so can their patches."""
    keys = set(message_keys)
    links = (each for each in links_of(viewer, mailing_list) if each.key in keys)
    found: dict[str, Reference] = {}
    for link in islice(links, _MOST_LINKS):
        shown = kind_of(link).reference(viewer, link)
        sources = islice(incoming(viewer, link, shown, expected=_MOST_SOURCES), _MOST_SOURCES)
        found |= {each.reference.id: each.reference for each in sources}
    return list(found.values())
