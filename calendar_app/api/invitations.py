"""Answering invitations, and proposed times, in the API."""

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from calendar_app.actions.events import occurrence_of
from calendar_app.actions.whole_series import existing_event
from calendar_app.api.events import MailParams, as_told, moment_in
from calendar_app.event import Event
from calendar_app.invitations import answering, inviting
from calendar_app.kept_lines.guests import Attendance, Attendee
from nexus_site.api.actions import as_tool, proposable
from nexus_site.api.requests import ApiRequest, Body, expected_version
from nexus_site.api.responses import as_json, whole
from nexus_site.lib.moments import Moment

router = Router(tags=["events"], by_alias=True)


class OccurrenceChoiceBody(Body):
    recurrence_id: str | None = Field(None, description="For one occurrence of a series.")


class InvitationAnswerBody(OccurrenceChoiceBody):
    status: Attendance


class ProposedTimeBody(OccurrenceChoiceBody):
    """A start alone keeps the length."""

    start_utc: str
    end_utc: str | None = None
    comment: str = ""


class ProposalDecisionBody(OccurrenceChoiceBody):
    address: str = Field(description="The `address` of the attendee who proposes it.")
    is_accepted: bool


class GuestSearchParams(BaseModel):
    q: str = Field("", max_length=254)


class SuggestedGuests(BaseModel):
    items: list[Attendee]


def _slot(request: ApiRequest, event_id: str, body: OccurrenceChoiceBody) -> Moment | None:
    slot = moment_in(body.recurrence_id) if body.recurrence_id else None
    if (version := expected_version(request)) is not None:
        viewer = request.viewer
        event = occurrence_of(viewer, event_id, slot) if slot else existing_event(viewer, event_id)
        event.at_version(version)
    return slot


@router.post("events/{event_id}/answer", response=Event)
@proposable
@as_tool("Accept or decline an invitation, for its whole series or one occurrence.")
def answer_invitation(
    request: ApiRequest, event_id: str, params: Query[MailParams], body: InvitationAnswerBody
) -> HttpResponse:
    """On the invited user's own copy."""
    viewer, slot = request.viewer, _slot(request, event_id, body)
    with inviting.mailing(viewer, params.send_mail):
        return whole(answering.answer_invitation(viewer, event_id, body.status, slot))


@router.post("events/{event_id}/proposal", response=Event)
@proposable
def propose_another_time(
    request: ApiRequest, event_id: str, body: ProposedTimeBody
) -> HttpResponse:
    """On the invited user's own copy. The organiser sees it as that attendee's `proposal`."""
    times = body.model_dump(include={"start_utc", "end_utc"}, exclude_none=True)
    slot = _slot(request, event_id, body)
    return whole(answering.propose_time(request.viewer, event_id, slot, body.comment, **times))


@router.post("events/{event_id}/proposal/decision", response=Event)
@proposable
def decide_on_proposed_time(
    request: ApiRequest, event_id: str, params: Query[MailParams], body: ProposalDecisionBody
) -> HttpResponse:
    """For the organiser. Accepting moves the event, and asks every guest again."""
    viewer, slot = request.viewer, _slot(request, event_id, body)
    decide = answering.accept_proposal if body.is_accepted else answering.decline_proposal
    with inviting.mailing(viewer, params.send_mail):
        return as_told(viewer, decide(viewer, event_id, body.address.lower(), slot))


@router.post("events/{event_id}/invite", response=Event)
@proposable
def invite_imported_guests(
    request: ApiRequest, event_id: str, params: Query[MailParams]
) -> HttpResponse:
    """Invites the guests of an imported event, which has told nobody so far."""
    viewer = request.viewer
    existing_event(viewer, event_id, expected_version(request))
    with inviting.mailing(viewer, params.send_mail):
        inviting.send_invitations(viewer, event_id)
    return whole(existing_event(viewer, event_id))


@router.get("guests", response=SuggestedGuests)
def suggest_guests(request: ApiRequest, params: Query[GuestSearchParams]) -> HttpResponse:
    """People from earlier meetings, the most frequent first."""
    return as_json({"items": inviting.suggested_guests(request.viewer, params.q)})
