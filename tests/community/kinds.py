"""Two throwaway showable kinds: one stays with its owner, and one moves into a shared space."""

from nexus_site.core.kinds import Kind
from nexus_site.core.repository import Repository
from nexus_site.features.community.showable import Showable, Showing
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import Title


class Pledge(Showable):
    TYPE = "PLEDGE"
    IS_SHAREABLE = False

    title: Title
    secret: str = ""


class Playlist(Showable):
    TYPE = "PLAYLIST"

    title: Title
    secret: str = ""


def public(item):
    return type(item)(id=item.id, version=item.version, title=item.title)


def round_label(item, part):
    if not part.isdecimal():
        raise InvalidInput("There is no such round.", "part")
    return f"Round {part}"


pledge_kind, playlist_kind = Kind(Repository(Pledge), app="pledges"), Kind(Repository(Playlist))
SHOWINGS = [Showing(each.TYPE, public, ("like",), round_label) for each in (Pledge, Playlist)]
