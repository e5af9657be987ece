"""The page on which an outside guest answers, and the dialog of what to pass on by hand."""

from http import HTTPStatus

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from calendar_app.ical.bundles import Bundle
from calendar_app.imip import passing_on
from calendar_app.imip.links import (
    ANSWER_LABELS,
    AnswerLink,
    DeadAnswerLink,
    OpenInvitation,
    open_invitation,
)
from calendar_app.imip.sending import UNVERIFIED
from calendar_app.imip.wording import facts_of, when_in_words
from calendar_app.invitations.answering import record_answer
from calendar_app.invitations.meeting import find_meeting
from calendar_app.kept_lines.guests import Attendance, GuestAnswer
from nexus_site.accounts import throttle
from nexus_site.accounts.credentials import digest
from nexus_site.accounts.views.access import require_form_method
from nexus_site.accounts.views.show_once import full_url
from nexus_site.lib.errors import InvalidInput, NotAllowed, NotFound, RateLimited
from nexus_site.lib.ical.writing import CONTENT_TYPE
from nexus_site.lib.moments import format_moment, parse_moment
from nexus_site.web.pages import render_bare, render_dialog
from nexus_site.web.request import PageRequest, UserRequest

_GIVEN = {
    Attendance.ACCEPTED: "accepted",
    Attendance.TENTATIVE: "answered maybe",
    Attendance.DECLINED: "declined",
}
_CHANGED = "This event has changed since that invitation. Here it is as it stands now."


class LinkAnswerForm(forms.Form):
    answer = forms.ChoiceField(
        label="Your answer",
        choices=[(status.value, label) for status, label in ANSWER_LABELS.items()],
        error_messages={"required": "Choose an answer."},
    )
    occurrence = forms.ChoiceField(label="For", required=False)
    # That of the event as the page showed it.
    sequence = forms.IntegerField(required=False, min_value=0)


# The address is the only credential, so no other site can forge this, and it needs no cookie.
@csrf_exempt
@never_cache
@login_not_required
@require_form_method
def answer(request: PageRequest, token: str) -> HttpResponse:
    """Opening the link changes nothing, since mail scanners follow links."""
    try:
        invitation = open_invitation(AnswerLink.read(token))
    except DeadAnswerLink as dead:
        response = render_bare(request, "imip/dead_link.html", {"message": dead.message})
        response.status_code = HTTPStatus.NOT_FOUND
        return response
    coming = {format_moment(it.recurrence_id): it for it in invitation.coming() if it.recurrence_id}
    form, problem = LinkAnswerForm(request.POST if request.method == "POST" else None), ""
    form.fields["occurrence"].choices = [(each, each) for each in coming]  # type: ignore[attr-defined]
    if form.is_valid():
        try:
            _record(invitation, form)
            return HttpResponseRedirect(f"{request.path}?sent", status=HTTPStatus.SEE_OTHER)
        except (InvalidInput, NotAllowed, RateLimited) as refusal:
            form.add_error(None, refusal.message)
            problem = f"Your answer was not sent. {refusal.message}"
    elif form.is_bound:
        problem = "Choose an answer." if "answer" in form.errors else "Choose the occurrence again."
    status = invitation.status_in(invitation.event)
    is_outdated = invitation.has_changed and status is Attendance.NEEDS_ACTION
    context = {
        "form": form,
        "invitation": invitation,
        "event": invitation.event,
        "facts": facts_of(invitation.event) | {"From": invitation.organiser_name},
        "coming": {
            slot: (when_in_words(it), invitation.status_in(it)) for slot, it in coming.items()
        },
        "labels": ANSWER_LABELS,
        "given": _GIVEN,
        "status": status,
        "chosen": request.POST.get("answer") or request.GET.get("answer") or status,
        "is_sent": "sent" in request.GET and not form.is_bound,
        "problem": problem,
        "remark": _CHANGED if is_outdated else "",
    }
    return render_bare(request, "imip/answer.html", context)


def _record(invitation: OpenInvitation, form: LinkAnswerForm) -> None:
    link, given = invitation.link, form.cleaned_data
    # Each answer notifies the organiser.
    guest = digest(f"{link.organiser_id} {link.meeting_id} {link.address}")
    throttle.spend([throttle.Limit(f"ANSWER#{guest}", 30, 15 * 60)])
    slot = given["occurrence"] or link.recurrence_id
    record_answer(
        invitation.organiser,
        link.meeting_id,
        link.address,
        GuestAnswer(Attendance(given["answer"])),
        parse_moment(slot) if slot else None,
        link.sequence if given["sequence"] is None else given["sequence"],
    )


@require_safe
def pass_on(request: UserRequest, event_id: str) -> HttpResponse:
    """List each outside guest's link and file, or the user's own answers as files."""
    viewer, meeting = request.viewer, _meeting(request, event_id)
    links = passing_on.guests_links(viewer, meeting)
    reason = passing_on.why_unmailed(viewer, meeting.events[0])
    answers = passing_on.own_answers(viewer, meeting)
    context = {
        "event_id": event_id,
        "organiser": meeting.events[0].organiser,
        "reason": reason,
        "needs_verifying": reason == UNVERIFIED,
        "links": [(each, full_url(request, each.path)) for each in links],
        "answers": [(it.id, when_in_words(it), _GIVEN.get(me.status)) for it, me in answers],
    }
    return render_dialog(request, "imip/pass_on.html", context, behind="/")


@require_safe
def download_message(request: UserRequest, event_id: str) -> HttpResponse:
    """Download a `guest`'s invitation to a `part` of the meeting, or the user's own reply."""
    viewer, meeting = request.viewer, _meeting(request, event_id)
    part_id = request.GET.get("part", event_id)
    if guest := request.GET.get("guest"):
        name, data = "invite.ics", passing_on.invitation_file(viewer, meeting, part_id, guest)
    else:
        name, data = "reply.ics", passing_on.reply_file(viewer, meeting, part_id)
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(data, CONTENT_TYPE, headers=headers)


def _meeting(request: UserRequest, event_id: str) -> Bundle:
    if not (meeting := find_meeting(request.viewer, event_id)).events:
        raise NotFound
    return meeting
