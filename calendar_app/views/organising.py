"""What an organiser does from the panel, besides editing."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from calendar_app.invitations.answering import accept_proposal, decline_proposal
from calendar_app.invitations.inviting import send_invitations
from calendar_app.views.events import requested_event, url_of_event
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest


@require_POST
def decide_proposal(request: UserRequest, event_id: str) -> HttpResponse:
    """Move the event to the time that the guest at `address` proposes, or keep its own."""
    viewer, address = request.viewer, request.POST.get("address", "")
    _, series, recurrence_id = requested_event(request, event_id)
    if not request.POST.get("is_accepted"):
        decline_proposal(viewer, series.id, address, recurrence_id)
        return saved(request, "The time stays", undo=True)
    moved = accept_proposal(viewer, series.id, address, recurrence_id)
    return saved(request, "Event moved", undo=True, panel=url_of_event(moved), about=moved)


@require_POST
def invite_guests(request: UserRequest, event_id: str) -> HttpResponse:
    """Invite the guests of an event that came from a file."""
    send_invitations(request.viewer, requested_event(request, event_id).series.id)
    return saved(request, "Guests invited", undo=True)
