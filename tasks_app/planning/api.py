"""Proposals in the API. None is stored: its id says how to work it out again, and what it was."""

from datetime import UTC, datetime

from django.core.signing import BadSignature, Signer
from django.http import HttpResponse
from ninja import Router
from pydantic import Field

from nexus_site.api.actions import as_tool, only_reads, proposable
from nexus_site.api.requests import ApiRequest, Body
from nexus_site.api.responses import as_json
from nexus_site.core.entity import Value
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.fields import AnyMoment, Instant
from nexus_site.lib.moments import local_date, resolve, week_start
from tasks_app.planning import actions
from tasks_app.planning.plan import Reason, Shortfall
from tasks_app.planning.proposal import Proposal, week_to_plan
from tasks_app.planning.situation import PlanScope
from tasks_app.planning.wording import sentence_for, sentence_for_routine

router = Router(tags=["plans"], by_alias=True)


class PlanBody(Body):
    start: AnyMoment | None = Field(
        None, alias="from", description="A date or a time. By default, now."
    )


class PlannedBlock(Value):
    task_id: str
    start_utc: Instant
    end_utc: Instant


class PlanShortfall(Value):
    task_id: str
    reason: str
    code: Reason


class PlannedRoutineBlock(Value):
    item_type: str
    item_id: str
    start_utc: Instant
    end_utc: Instant


class RoutineShortfall(Value):
    item_type: str
    item_id: str
    reason: str


class SentPlan(Value):
    id: str
    type: str = "PLAN"
    blocks: list[PlannedBlock]
    late: list[PlanShortfall]
    unplaced: list[PlanShortfall]
    routine_blocks: list[PlannedRoutineBlock]
    routines_unplaced: list[RoutineShortfall]


@router.post("plans", response={201: SentPlan})
@only_reads
@as_tool(
    "Work out time blocks for the rest of the week that `from` is in: for the tasks that are due "
    "by the end of the next week, or have that `chosenWeek`. Nothing is stored until `accept_plan`."
)
def propose_plan(request: ApiRequest, body: PlanBody | None = None) -> HttpResponse:
    """A proposal for the rest of that week, which may move any block that is not pinned."""
    viewer = request.viewer
    asked = (body and body.start) or week_to_plan(viewer, viewer.today)
    start = max(resolve(asked, viewer.zone), viewer.now)
    proposal = Proposal(viewer, _scope(viewer, start))
    content = f"{int(start.timestamp())}.{int(viewer.now.timestamp())}.{proposal.digest}"
    return as_json(_as_sent(_signer(viewer).sign(content), proposal, viewer), 201)


@router.post("plans/{plan_id}/accept", response=SentPlan)
@proposable
@as_tool("Store the time blocks of a plan, by the `id` that `propose_plan` gave.")
def accept_plan(request: ApiRequest, plan_id: str) -> HttpResponse:
    """The answer is 409 if planning again would no longer make the same changes."""
    viewer = request.viewer
    try:
        *seconds, digest = _signer(viewer).unsign(plan_id).split(".")
    except BadSignature:
        raise NotFound("This is not the id of one of your plans.") from None
    start, made_at = (datetime.fromtimestamp(int(each), UTC) for each in seconds)
    proposal = actions.accept(viewer, _scope(viewer, start), digest, made_at)
    return as_json(_as_sent(plan_id, proposal, viewer))


def _scope(viewer: Viewer, start: datetime) -> PlanScope:
    first_day = week_start(local_date(start, viewer.zone), viewer.preferences.first_weekday)
    return PlanScope(first_day, start.astimezone(UTC))


def _signer(viewer: Viewer) -> Signer:
    return Signer(salt=f"plan:{viewer.user_id}", sep=".")


def _as_sent(plan_id: str, proposal: Proposal, viewer: Viewer) -> SentPlan:
    def sent(each: Shortfall) -> PlanShortfall:
        reason = sentence_for(each, proposal, viewer)
        return PlanShortfall(task_id=each.task_id, reason=reason, code=each.reason)

    routines = proposal.situation.routines.by_id
    return SentPlan(
        id=plan_id,
        blocks=[
            PlannedBlock(task_id=task_id, start_utc=span.start, end_utc=span.end)
            for span, task_id in proposal.would_stand()
        ],
        late=[sent(each) for each in proposal.late],
        unplaced=[sent(each) for each in proposal.shortfalls if not each.reason.is_late],
        routine_blocks=[
            PlannedRoutineBlock(
                item_type=routines[id_].type, item_id=id_, start_utc=span.start, end_utc=span.end
            )
            for span, id_ in proposal.routines_would_stand()
        ],
        routines_unplaced=[
            RoutineShortfall(item_type=it.type, item_id=it.id, reason=sentence_for_routine(it, n))
            for it, n in proposal.routines_lacking
        ],
    )
