"""The event, series or occurrence that a page's address names."""

from typing import NamedTuple

from calendar_app.actions.locating import locate
from calendar_app.actions.whole_series import existing_event
from calendar_app.event import Event
from calendar_app.kinds import event_url
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import Moment, format_moment, parse_moment
from nexus_site.web.request import UserRequest


class Subject(NamedTuple):
    """What an address names: `event` is the occurrence if there is one, and else the series."""

    event: Event
    series: Event
    recurrence_id: Moment | None

    @property
    def url(self) -> str:
        occurrence = format_moment(self.recurrence_id) if self.recurrence_id else None
        return event_url(self.series.id, occurrence)

    @property
    def query(self) -> str:
        return self.url.removeprefix(event_url(self.series.id))

    @property
    def is_one_of_many(self) -> bool:
        return self.series.is_master and self.recurrence_id is not None


def subject_of(request: UserRequest, event_id: str) -> Subject:
    viewer = request.viewer
    if (recurrence_id := moment_in(request, "occurrence")) is None:
        event = existing_event(viewer, event_id)
        return Subject(event, event, None)
    # The occurrence may have moved, or gone to a new series, since its address was made.
    series, event = locate(viewer, event_id, recurrence_id)
    event = event.model_copy(update={"version": series.version})
    return Subject(event, series, event.recurrence_id)


def moment_in(request: UserRequest, name: str) -> Moment | None:
    try:
        return parse_moment(request.GET[name]) if name in request.GET else None
    except ValueError:
        raise NotFound("This address does not name a date or a time.") from None
