"""Ties an event to the title that is watched at it. It lives wherever the event does."""

from collections.abc import Iterator, Sequence, Set
from typing import Annotated, Any, ClassVar

from pydantic import Field

from lists_app.films import Film
from lists_app.kinds import APP
from lists_app.models import Episode, TitleProgress
from nexus_site.api.actions import run_action
from nexus_site.core.capabilities import Moving, Trash
from nexus_site.core.entity import Entity, Shareable, new_id
from nexus_site.core.kinds import Kind
from nexus_site.core.repository import Repository
from nexus_site.core.use_case import in_chunks, use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.moments import format_moment

EVENT = "EVENT"


class Screening(Film, Shareable):
    """Its id begins with its event's, so it comes back from the trash with that."""

    TYPE: ClassVar[str] = "SCREENING"
    PERSONAL_FIELDS: ClassVar[frozenset[str]] = frozenset({"is_answered"})

    event_id: Annotated[str, Field(min_length=1, max_length=128)]
    episode: Episode | None = None
    # Who is asked afterwards, if the event is shared.
    member_ids: Annotated[tuple[str, ...], Field(max_length=200)] = ()
    is_answered: bool = False

    @property
    def holders(self) -> Sequence[tuple[str, str]]:
        return [(EVENT, self.event_id)]

    @property
    def heading(self) -> str:
        return f"{self.title}, {self.episode}" if self.episode else self.title

    def is_behind(self, progress: TitleProgress) -> bool:
        """Whether the user has said already, in a list, that they have seen this."""
        planned, next_ = self.episode, progress.next_episode
        if planned and next_ and not progress.is_done:
            return (planned.season, planned.number) < (next_.season, next_.number)
        return progress.is_done and progress.updated_at >= self.created_at


screenings = Repository(Screening)


@use_case
def save_screening(work: Work, /, event_id: str, film: Film, **fields: Any) -> Screening:
    # The event may be shared though the list is not, and genres are free text.
    own = {"id": f"{event_id}-{new_id()}", "event_id": event_id, "genres": ()}
    return work.save(Screening.checked(**film.facts | own | fields))


def forget_screenings(viewer: Viewer, gone_ids: Set[str], **_: object) -> None:
    """Once their events have left the trash for good."""
    if viewer.whole.count(Screening.TYPE):
        gone = (it for it in screenings.every(viewer.whole) if it.event_id in gone_ids)
        in_chunks(viewer.whole, filter(viewer.can_edit, gone), Work.delete)


def _following(home: Viewer, leaders: Sequence[Entity]) -> Iterator[str]:
    if event_ids := {leader.id for leader in leaders if leader.TYPE == EVENT}:
        yield from (it.id for it in screenings.every(home) if it.event_id in event_ids)


def _example(viewer: Viewer) -> Screening:
    event = run_action(viewer, "create_event", {"startUtc": format_moment(viewer.now)})
    return save_screening(viewer, event["id"], Film(title="Example"), member_ids=[viewer.user_id])


screening_kind: Kind[Screening] = Kind(
    screenings,
    label="Film evening",
    icon="clapperboard",
    app=APP,
    is_byproduct=True,
    example=_example,
    trash=Trash(containers=lambda screening: screening.holders),
    moving=Moving(following=_following),
)
