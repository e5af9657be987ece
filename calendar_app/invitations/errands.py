"""Notes of what a commit has left to do in other users' calendars, one for each meeting."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Self

from calendar_app.kept_lines.guests import Attendance, GuestAnswer, ProposedTime
from nexus_site.core.entity import Value, attributes_of, new_id
from nexus_site.core.timers import Timer
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.fields import AnyMoment, Instant
from nexus_site.store import Expected, Item, Key, Put

TYPE = "SCHEDULING"
# What is done by this channel is the scheduler's own work.
CHANNEL = "invitation"
# The request has normally delivered what it will by then.
_WORKER_WAITS = timedelta(seconds=2)


class SentAnswer(Value):
    recurrence_id: AnyMoment | None = None
    status: Attendance
    proposal: ProposedTime | None = None
    # The times that the guest saw.
    times_mark: str

    @property
    def answer(self) -> GuestAnswer:
        return GuestAnswer(self.status, self.proposal)


class Errand(Value):
    """It lies in the partition of the user whose meeting or copy has this id."""

    id: str
    user_id: str
    at: Instant
    # Changes with each commit, so that whoever finishes the errand knows that nothing was added.
    stamp: str = ""
    # An organiser's: those whose copies must be brought up to date.
    guest_ids: tuple[str, ...] = ()
    # Those of them who get the invitation again, though it has not changed.
    reminded_ids: tuple[str, ...] = ()
    # A guest's: their answers in order, and where those go.
    answers: tuple[SentAnswer, ...] = ()
    organiser_id: str = ""
    source_id: str = ""

    @classmethod
    def find(cls, viewer: Viewer, id_: str) -> Self | None:
        key = errand_key(viewer, id_)
        item = viewer.personal.fetch([key]).get(key)
        return cls.model_validate(item) if item else None

    @property
    def unchanged(self) -> Expected:
        return {"stamp": self.stamp}

    @property
    def timer(self) -> Timer:
        # An alarm's timer for the same second has the event's plain id in its key.
        subject = {"subject_type": TYPE, "subject_id": f"{self.id}-{TYPE}"}
        return Timer.checked(due_at=self.at + _WORKER_WAITS, partition_id=self.user_id, **subject)

    def item(self, viewer: Viewer) -> Item:
        return errand_key(viewer, self.id).attributes() | {"entityType": TYPE} | attributes_of(self)


def errand_key(viewer: Viewer, id_: str) -> Key:
    return viewer.personal.key(f"{TYPE}#{id_}")


def note_guests(
    work: Work, id_: str, guest_ids: Iterable[str], reminded_ids: Iterable[str] = ()
) -> None:
    """Many changes that come before a delivery are delivered as one."""
    errand = _open_errand(work, id_)
    errand = errand.changed(reminded_ids=tuple({*errand.reminded_ids, *reminded_ids}))
    _store(work, errand.changed(guest_ids=tuple(dict.fromkeys((*guest_ids, *errand.guest_ids)))))


def note_answers(
    work: Work, id_: str, organiser_id: str, source_id: str, answers: Iterable[SentAnswer]
) -> None:
    errand = _open_errand(work, id_).changed(organiser_id=organiser_id, source_id=source_id)
    _store(work, errand.changed(answers=(*errand.answers, *answers)))


def errands_of(work: Work) -> list[Errand]:
    items = (write.item for write in work.personal.writes if isinstance(write, Put))
    return [Errand.model_validate(item) for item in items if item.get("entityType") == TYPE]


def _open_errand(work: Work, id_: str) -> Errand:
    return Errand.find(work, id_) or Errand(id=id_, user_id=work.user_id, at=work.now)


def _store(work: Work, errand: Errand) -> None:
    own, errand = work.personal, errand.changed(at=work.now, stamp=new_id())
    own.write(Put(errand.item(own)))
    own.write(Put(errand.timer.item()))
