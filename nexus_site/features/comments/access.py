"""Who may read an item's comments, and who may remove other people's."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from nexus_site.core.actor import Role
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import entity_in, kind_of
from nexus_site.core.linkable import Linkable
from nexus_site.core.targets import linkable_kinds
from nexus_site.core.viewer import Viewer
from nexus_site.features.comments.comment import PART_PATTERN, SITE, Comment, CommentedItem
from nexus_site.features.community.showable import Showable, Visibility, showings
from nexus_site.features.community.showing import Shown, shown
from nexus_site.lib.errors import InvalidInput, NotAllowed, NotFound


class Commentable(NamedTuple):
    """An item that the viewer may see, and so read, comment and react on."""

    item: Linkable
    # The viewer's part for the partition that holds the item, or for an outsider their visit to it.
    here: Viewer
    can_moderate: bool
    # Whether they see it only because it is shown, and hold no role in its partition.
    is_outsider: bool = False
    can_write: bool = True

    @property
    def about(self) -> CommentedItem:
        return CommentedItem(type=self.item.TYPE, id=self.item.id)

    @property
    def space_id(self) -> str | None:
        return self.item.shared_space_id

    @property
    def audience(self) -> str:
        """Who can read what is written now on a showable item. It is empty for any other."""
        return audience_of(self.here, self.item)

    @property
    def has_readers(self) -> bool:
        return bool(self.space_id or self.audience)

    @property
    def outside_audiences(self) -> set[str]:
        """Showing an item later never shows what was written before."""
        space_id = vars(self.item).get("space_id")
        return {SITE, space_id} if space_id else {SITE}

    def can_read(self, comment: Comment) -> bool:
        return not self.is_outsider or comment.audience in self.outside_audiences

    def hides_from_some(self, comment: Comment) -> bool:
        """Whether someone who sees the item now cannot read this."""
        return self.audience not in ("", self.space_id) and comment.audience not in (
            SITE,
            self.audience,
        )

    def require_writer(self) -> None:
        if not self.can_write:
            raise NotAllowed("You cannot comment on this.")

    def part_label(self, part: str) -> str:
        """It raises `InvalidInput` for a part that the item does not have."""
        if not (isinstance(self.item, Showable) and re.fullmatch(PART_PATTERN, part)):
            raise InvalidInput("This item has no such part.", "part")
        return showings[self.item.TYPE].part_label(self.item, part)

    def can_edit(self, comment: Comment) -> bool:
        return comment.author.id == self.here.user_id

    def can_delete(self, comment: Comment) -> bool:
        return self.can_moderate or self.can_edit(comment)


def audience_of(here: Viewer, item: Entity) -> str:
    if not isinstance(item, Showable):
        return ""
    if item.visibility is not Visibility.PRIVATE:
        return SITE
    return item.shared_space_id or here.shared_id_of(item.space_id) or ""


def commentable(viewer: Viewer, item: Entity) -> Commentable:
    """The one place that decides, for an item that has been read through this viewer."""
    if not isinstance(item, Linkable):
        raise NotFound
    here = viewer.home_of(item)
    is_curator = isinstance(item, Showable) and item.owner_id == viewer.user_id
    return Commentable(item, here, here.partition.role is Role.OWNER or is_curator)


def commentable_as_shown(viewer: Viewer, found: Shown[Any]) -> Commentable:
    if found.is_insider:
        return commentable(viewer, found.item)
    here = viewer.visiting(found.there.partition)
    return Commentable(found.item, here, False, True, found.can_take_part)


def commentable_at(viewer: Viewer, item_id: str, type_name: str | None = None) -> Commentable:
    """Without a type, one read looks among all the kinds. A part keeps to its own partition."""
    kinds = [kind for kind in linkable_kinds() if type_name in (None, kind.type)]
    keys = [key for kind in kinds for key in kind.repository.possible_keys(viewer, item_id)]
    for item in filter(None, map(viewer.fetch(keys).get, keys)):
        return commentable(viewer, entity_in(item))
    raise NotFound


def commentable_anywhere(viewer: Viewer, item_id: str, type_name: str | None = None) -> Commentable:
    """Also among what other people show to the viewer."""
    with suppress(NotFound):
        return commentable_at(viewer, item_id, type_name)
    for each in (name for name in showings if type_name in (None, name)):
        with suppress(NotFound):
            return commentable_as_shown(viewer, shown(viewer, each, item_id))
    raise NotFound


def leading_item(found: Commentable) -> Commentable:
    """A series has one thread, for its changed occurrences and the parts split from it too."""
    item, kind = found.item, kind_of(found.item)
    seen = {item.id}
    while kind.series:
        earlier: Iterable[str] = (kind.as_target(item).id, *kind.series.former_ids(item))
        ids = [each for each in earlier if each not in seen]
        leader = next(iter(kind.repository.find_many(found.here, ids).values()), None)
        if leader is None:
            break
        item = leader
        seen.update(ids)
    return found._replace(item=item)
