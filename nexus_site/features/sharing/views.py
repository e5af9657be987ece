"""The Share dialog, leaving, stopping, and the answers to an invitation."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from nexus_site.accounts.blocks import blocked_senders, unblock
from nexus_site.accounts.subnav import settings_pages
from nexus_site.accounts.views.access import require_form_method
from nexus_site.accounts.views.show_once import full_url
from nexus_site.core.actor import Role
from nexus_site.core.space import Space
from nexus_site.features.sharing import ending, invitations, invite_links, membership
from nexus_site.features.sharing.forms import InviteForm, InviteLinkForm, RoleForm
from nexus_site.features.sharing.records import space_invitations, with_article
from nexus_site.features.sharing.seats import require_owner
from nexus_site.reads.spaces import spaces
from nexus_site.web.forms import cleaned
from nexus_site.web.pages import render_dialog, render_page, saved
from nexus_site.web.request import UserRequest

_ROLE_HINTS = {
    Role.OWNER: "Also manages members",
    Role.EDITOR: "Adds and changes things",
    Role.VIEWER: "Changes nothing",
}


@require_form_method
def share(request: UserRequest, space_id: str) -> HttpResponse:
    """Show who is in the space, and invite by name. A private space has its preview first."""
    viewer = request.viewer
    space = spaces.get(viewer, space_id)
    if not viewer.is_member_of(space_id):
        return redirect("share", Space.TYPE, space.id)
    if request.method != "POST":
        return _dialog(request, space_id)
    require_owner(viewer, space_id)
    form = InviteForm(request.POST)
    if form.is_valid():
        with form.catching_refusals():
            member = invitations.invite(viewer, space_id, **form.cleaned_data)
            return _changed(request, space_id, f"Invited {member.username}")
    return _dialog(request, space_id, form=form)


@require_POST
def change_role(request: UserRequest, space_id: str, member_id: str) -> HttpResponse:
    """Give a member, or an invitation, the `role`."""
    require_owner(request.viewer, space_id)
    role = cleaned(RoleForm(request.POST))["role"]
    member = membership.change_role(request.viewer, space_id, member_id, role)
    is_or_will_be = "is now" if member.is_active else "is invited as"
    message = f"{member.username} {is_or_will_be} {with_article(role)}"
    return _changed(request, space_id, message, focused_id=member_id)


@require_POST
def remove_member(request: UserRequest, space_id: str, member_id: str) -> HttpResponse:
    """Remove a member, or withdraw an invitation."""
    if member_id == request.viewer.user_id:
        return leave(request, space_id)
    member = membership.remove_member(request.viewer, space_id, member_id)
    what = "Removed" if member.is_active else "Withdrew the invitation to"
    return _changed(request, space_id, f"{what} {member.username}")


@require_POST
def make_link(request: UserRequest, space_id: str) -> HttpResponse:
    """Make a link to join by, and show it this once."""
    viewer = request.viewer
    require_owner(viewer, space_id)
    secret = invite_links.make_link(viewer, space_id, **cleaned(InviteLinkForm(request.POST)))
    url = full_url(request, reverse("sharing:join", args=[secret]))
    return trigger_client_event(_dialog(request, space_id, new_link=url), "nexus:refresh")


@require_POST
def revoke_link(request: UserRequest, space_id: str) -> HttpResponse:
    """End the `link`."""
    require_owner(request.viewer, space_id)
    invite_links.revoke_link(request.viewer, space_id, request.POST.get("link", ""))
    return _changed(request, space_id, "The link no longer works")


@require_form_method
def leave(request: UserRequest, space_id: str) -> HttpResponse:
    """Ask, then leave. The last owner is told what to do first."""
    viewer = request.viewer
    space = spaces.get(viewer, space_id)
    if request.method == "POST":
        membership.remove_member(viewer, space_id, viewer.user_id)
        message = f"You have left “{space.title}”"
        return saved(request, message, page=reverse("spaces:list"), close_panel=True)
    context = {"space": space, "is_last_owner": membership.is_last_owner(viewer, space_id)}
    return render_dialog(request, "sharing/leave.html", context, behind=_page_of(space_id))


@require_form_method
def stop_sharing(request: UserRequest, space_id: str) -> HttpResponse:
    """Say what it means, then make the space private again."""
    viewer = request.viewer
    space = require_owner(viewer, space_id)
    if request.method == "POST":
        job = ending.stop_sharing(viewer, space_id)
        message = "Sharing has stopped. The contents are moving to you" if job else "Now private"
        return saved(request, message, page=_page_of(space_id))
    return render_dialog(request, "sharing/stop.html", {"space": space}, behind=_page_of(space_id))


@require_safe
def list_invitations(request: UserRequest) -> HttpResponse:
    """Show the invitations that wait for an answer."""
    context = {"invitations": space_invitations.waiting(request.viewer)}
    return render_page(request, "sharing/invitations.html", context)


@require_POST
def accept(request: UserRequest, space_id: str) -> HttpResponse:
    """Join, and go to the space."""
    joined = invitations.accept(request.viewer, space_id)
    return saved(request, f"You have joined “{joined.title}”", page=_page_of(space_id))


@require_POST
def decline(request: UserRequest, space_id: str) -> HttpResponse:
    invitations.decline(request.viewer, space_id)
    return saved(request, "Invitation declined")


@require_POST
def block(request: UserRequest, space_id: str) -> HttpResponse:
    """Decline, and hear no more from this sender."""
    sender = invitations.block_sender(request.viewer, space_id)
    return saved(request, f"Blocked {sender.username}. You can unblock them in Settings")


@require_form_method
def blocked(request: UserRequest) -> HttpResponse:
    """List the blocked senders, or unblock the `sender`."""
    if request.method == "POST":
        unblock(request.viewer, request.POST.get("sender", ""))
        return saved(request, "Unblocked")
    context = {"senders": list(blocked_senders.every(request.viewer))}
    return settings_pages.render(request, "sharing/blocked.html", context)


def _dialog(request: UserRequest, space_id: str, **shown: Any) -> HttpResponse:
    viewer = request.viewer
    context = {
        "space": spaces.get(viewer, space_id),
        "people": membership.members_and_invited(viewer, space_id),
        "can_manage": viewer.owns(space_id),
        "is_last_owner": membership.is_last_owner(viewer, space_id),
        "role_hints": _ROLE_HINTS,
        "links": invite_links.links_of(viewer, space_id),
        "form": InviteForm(has_focus=not shown),
        "link_form": InviteLinkForm(),
        "new_link": "",
        "focused_id": "",
    }
    return render_dialog(request, "sharing/share.html", context | shown, behind=_page_of(space_id))


def _changed(request: UserRequest, space_id: str, message: str, **shown: Any) -> HttpResponse:
    """Unlike `saved`, it leaves the dialog open for the next change."""
    if not request.htmx:
        messages.success(request, message)
        return redirect("sharing:share", space_id)
    response = _dialog(request, space_id, **shown)
    trigger_client_event(response, "nexus:toast", {"message": message})
    return trigger_client_event(response, "nexus:refresh")


def _page_of(space_id: str) -> str:
    return reverse("spaces:read", args=[space_id])
