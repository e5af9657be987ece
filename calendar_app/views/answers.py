"""What a guest does with an invitation. Choosing an answer is the consent to send it."""

from django.http import HttpResponse
from django.views.decorators.http import require_http_methods, require_POST

from calendar_app.actions.scopes import EditScope
from calendar_app.forms.events import ProposeTimeForm
from calendar_app.invitations.answering import answer_invitation, propose_time
from calendar_app.kept_lines.guests import Attendance
from calendar_app.views.event_words import when_words
from calendar_app.views.events import requested_event
from calendar_app.views.guest_words import answering_as, meeting_panel
from nexus_site.accounts.blocks import block
from nexus_site.lib.errors import InvalidInput
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest

_GIVEN = {
    Attendance.ACCEPTED: "Accepted",
    Attendance.TENTATIVE: "Answered maybe",
    Attendance.DECLINED: "Declined",
}


@require_POST
def answer(request: UserRequest, event_id: str) -> HttpResponse:
    """Give the `status` for the occurrence in the address, or with `scope=ALL` for its series."""
    subject = requested_event(request, event_id)
    if (status := request.POST.get("status", "")) not in _GIVEN:
        raise InvalidInput("Choose Accept, Maybe or Decline.")
    is_whole = subject.is_one_of_many and request.POST.get("scope") == EditScope.ALL
    recurrence_id = None if is_whole else subject.recurrence_id
    answer_invitation(request.viewer, subject.series.id, Attendance(status), recurrence_id)
    reach = " for this occurrence" if subject.is_one_of_many and not is_whole else ""
    return saved(request, _GIVEN[Attendance(status)] + reach, undo=True)


@require_http_methods(["GET", "POST"])
def propose(request: UserRequest, event_id: str) -> HttpResponse:
    """Propose another time for an event or an occurrence."""
    viewer = request.viewer
    event, series, recurrence_id = subject = requested_event(request, event_id)
    if not (me := answering_as(viewer, event)):
        raise InvalidInput("Only a guest can propose another time, while the event is on.")
    form = ProposeTimeForm(request.POST or None, viewer, event, me.proposal)
    if form.is_valid():
        with form.catching_refusals():
            comment = form.cleaned_data["comment"]
            propose_time(viewer, series.id, recurrence_id, comment, **form.times)
            return saved(request, "Time proposed", undo=True)
    context = {"form": form, "event": event, "when": when_words(event, viewer)}
    return render_dialog(
        request, "invitations/propose.html", context, behind=subject.week_url(request.viewer)
    )


@require_http_methods(["GET", "POST"])
def block_sender(request: UserRequest, event_id: str) -> HttpResponse:
    """Block the user who has sent this invitation."""
    subject = requested_event(request, event_id)
    meeting, user_id = meeting_panel(request.viewer, subject.series), subject.series.organiser_id
    if not (meeting.can_block and meeting.organiser and user_id):
        raise InvalidInput("This is not an invitation from a user of this server.")
    name = meeting.organiser.label
    if request.method == "GET":
        return render_dialog(
            request,
            "invitations/block.html",
            {"name": name},
            behind=subject.week_url(request.viewer),
        )
    block(request.viewer, user_id, name)
    return saved(request, f"Blocked {name}. You can unblock them in Settings", close_panel=True)
