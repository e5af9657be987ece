"""What is stored about people who may join: invitations, links, and the senders who are blocked."""

from typing import ClassVar

from nexus_site.core.actor import Role
from nexus_site.core.entity import Entity
from nexus_site.core.repository import Repository
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.fields import Instant
from nexus_site.reads.spaces import spaces
from nexus_site.store import Item


class SpaceInvitation(Entity):
    """It is kept with the invited user, has the space's id, and is all that they may know of it."""

    TYPE: ClassVar[str] = "SPACE_INVITATION"
    IS_LOGGED = False

    title: str
    role: Role
    sender_id: str
    sender_name: str
    # Its sender is blocked. To them, it looks like any invitation that has had no answer.
    is_hidden: bool = False

    @property
    def as_role(self) -> str:
        return with_article(self.role)


class InviteLink(Entity):
    """Its id is the digest of its secret."""

    TYPE: ClassVar[str] = "INVITE_LINK"
    IS_LOGGED = False
    IS_SHAREABLE = True

    role: Role
    maker_id: str
    expires_at: Instant
    # Those whom an owner has removed or demoted since, and who may still have the link.
    barred_ids: frozenset[str] = frozenset()


class SpaceInvitationRepository(Repository[SpaceInvitation]):
    def waiting(self, viewer: Viewer) -> list[SpaceInvitation]:
        """Under their spaces' present titles, and with no read at all for a user who has none."""
        if not self.any_wait(viewer):
            return []
        return [_retitled(each) for each in self.short_list(viewer) if not each.is_hidden]

    def any_wait(self, viewer: Viewer) -> bool:
        return viewer.revision.count(SpaceInvitation.TYPE) > 0


def _retitled(invitation: SpaceInvitation) -> SpaceInvitation:
    """A rename is not copied to invitations, as one commit cannot hold every invitee's head."""
    try:
        space = spaces.get(Viewer.steward(invitation.id), invitation.id)
    except NotFound:
        return invitation
    return invitation.changed(title=space.title)


class InviteLinkRepository(Repository[InviteLink]):
    def index_keys(self, viewer: Viewer, entity: InviteLink) -> Item:
        return {"ttl": int(entity.expires_at.timestamp())}


space_invitations = SpaceInvitationRepository(SpaceInvitation)
invite_links = InviteLinkRepository(InviteLink)


def with_article(role: Role) -> str:
    return f"{'a' if role is Role.VIEWER else 'an'} {role.lower()}"
