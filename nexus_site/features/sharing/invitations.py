"""Inviting a user by name, and their answers: accept, decline, or block the sender."""

from typing import Any

from django.urls import reverse

from nexus_site.accounts import throttle, users
from nexus_site.accounts.blocks import BlockedSender, block, blocked_senders
from nexus_site.accounts.user import User
from nexus_site.core.actor import Role
from nexus_site.core.entity import Value
from nexus_site.core.notifications import Notice
from nexus_site.core.preferences import NoticeTopic
from nexus_site.core.request_keys import unspent
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.notifications.telling import tell
from nexus_site.features.sharing.membership import drop_invitation, remove_member, unseat
from nexus_site.features.sharing.moving.actions import start_sharing
from nexus_site.features.sharing.records import (
    SpaceInvitation,
    space_invitations,
)
from nexus_site.features.sharing.seats import (
    check_room_for_member,
    check_room_for_space,
    part_of_space,
    part_of_user,
    refuse_while_ending,
    require_owner,
    set_role,
)
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.reads.members import Member, MemberStatus, member_joining, members
from nexus_site.reads.spaces import spaces

_NO_SUCH_USER = "Nobody on this server has this user name."
_NO_INVITATION = "This invitation has been answered or withdrawn."


class Membership(Value):
    space_id: str
    title: str
    role: Role
    status: MemberStatus = MemberStatus.ACTIVE
    # The name of whoever sent an invitation that waits.
    invited_by: str | None = None


def memberships_of(viewer: Viewer) -> list[Membership]:
    """The shared spaces that the user has joined or is invited to, in order of id."""
    joined = [
        Membership(space_id=space.id, title=space.title, role=viewer.role_in(space.id))
        for space in spaces.by_title(viewer)
        if space.shared_space_id
    ]
    invited = [
        Membership(
            space_id=each.id,
            title=each.title,
            role=each.role,
            status=MemberStatus.INVITED,
            invited_by=each.sender_name,
        )
        for each in space_invitations.waiting(viewer)
    ]
    return sorted(joined + invited, key=lambda each: each.space_id)


def invite(viewer: Viewer, space_id: str, username: str, role: Role) -> Member:
    """A private space is shared first, once nothing else stands in the way."""
    require_owner(viewer, space_id)
    if viewer.request_key:
        unspent(viewer, viewer.request_key)
    invited = _user_named(viewer, username)
    if invited.id == viewer.user_id:
        raise InvalidInput("That is your own name. Invite someone else.", "username")
    _share_first(viewer, space_id)
    return _invite(viewer, space_id, invited, role)


def _share_first(viewer: Viewer, space_id: str) -> None:
    """The request's key is kept for the commit that the request is about."""
    if not viewer.is_member_of(space_id):
        request_key, viewer.request_key = viewer.request_key, None
        start_sharing(viewer, space_id)
        viewer.request_key = request_key


def _user_named(viewer: Viewer, username: str) -> User:
    """Past the limit on guesses a right name is refused too, or the answers would tell it apart."""
    if not username.strip():
        raise InvalidInput("Give the user name of the person to invite.", "username")
    guesses = throttle.for_unknown_names(viewer.user_id)
    throttle.check(guesses)
    throttle.spend(throttle.for_invitations(viewer.user_id))
    user = users.named(username)
    if user is None or not user.is_active:
        throttle.spend(guesses)
        raise InvalidInput(_NO_SUCH_USER, "username")
    return user


@use_case
def _invite(work: Work, space_id: str, invited: User, role: Role) -> Member:
    space = require_owner(work, space_id)
    here, there = work.within(space_id), part_of_user(work, invited.id)
    if there is None:
        raise InvalidInput(_NO_SUCH_USER, "username")
    earlier = members.find(here, invited.id)
    if earlier and not earlier.is_former:
        state = "a member" if earlier.is_active else "invited"
        raise InvalidInput(f"{invited.name} is {state} already.", "username")
    refuse_while_ending(work, space_id)
    check_room_for_member(here)
    invitation = SpaceInvitation(
        id=space.id,
        title=space.title,
        role=role,
        sender_id=work.user_id,
        sender_name=members.get(here, work.user_id).username,
        is_hidden=blocked_senders.find(there, work.user_id) is not None,
    )
    there.save(invitation)
    if not invitation.is_hidden:
        headline = f"{invitation.sender_name} invites you to “{space.title}”"
        notice = Notice(headline, f"As {invitation.as_role}", reverse("sharing:invitations"))
        tell(work, invited.id, space, notice, NoticeTopic.INVITATION)
    member = earlier or Member(id=invited.id, username=invited.name, role=role)
    return here.save(
        member.changed(
            role=role,
            status=MemberStatus.INVITED,
            invited_by=work.user_id,
            is_returning=earlier is not None,
        )
    )


def accept(viewer: Viewer, space_id: str) -> Membership:
    """It is harmless to repeat."""
    _accept(viewer, space_id)
    viewer.refresh()
    return membership_in(viewer, space_id)


def membership_in(viewer: Viewer, space_id: str) -> Membership:
    for membership in memberships_of(viewer):
        if membership.space_id == space_id:
            return membership
    raise NotFound(_NO_INVITATION)


@use_case
def _accept(work: Work, space_id: str) -> None:
    if not work.is_member_of(space_id):
        role = _invitation_to(work, space_id).role
        take_seat(part_of_space(work, space_id), role)


def take_seat(here: Work, role: Role) -> None:
    """The actor joins. The caller vouches that they are wanted."""
    check_room_for_space(here)
    if spaces.find(here.personal, here.partition.id):
        raise InvalidInput(
            "You have a private copy of this space, from an import. Delete that first, then join."
        )
    drop_invitation(here, here.user_id)
    member_joining.send(Member, here=here)
    set_role(here, here.user_id, role)


def decline_or_leave(viewer: Viewer, space_id: str) -> None:
    if viewer.is_member_of(space_id):
        remove_member(viewer, space_id, viewer.user_id)
    else:
        decline(viewer, space_id)


@use_case
def decline(work: Work, space_id: str) -> None:
    unseat(work, _invitation_to(work, space_id).id, work.user_id)


def block_sender(viewer: Viewer, space_id: str) -> BlockedSender:
    """Their invitations that wait are declined, and later ones never show."""
    invitation = _invitation_to(viewer, space_id)
    return block(viewer, invitation.sender_id, invitation.sender_name)


def decline_from_blocked(viewer: Viewer, user_id: str, **signal: Any) -> None:
    for invitation in space_invitations.waiting(viewer):
        if invitation.sender_id == user_id:
            unseat(viewer, invitation.id, viewer.user_id)


def show_from_unblocked(work: Work, user_id: str, **signal: Any) -> None:
    """What they have sent meanwhile now shows, since they cannot send it again while it waits."""
    for invitation in list(space_invitations.every(work)):
        if invitation.sender_id == user_id:
            work.save(invitation.changed(is_hidden=False))


def _invitation_to(viewer: Viewer, space_id: str) -> SpaceInvitation:
    invitation = space_invitations.find(viewer, space_id)
    if invitation is None or invitation.is_hidden:
        raise NotFound(_NO_INVITATION)
    return invitation
