"""What the app that invites people tells the protocol (RFC 6638), and registers at start-up."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from nexus_site.accounts.user import User
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotAllowed


class SchedulingSupport(ABC):
    """Addresses are in lower case, and have their scheme."""

    @abstractmethod
    def addresses_of(self, user: User) -> Sequence[str]:
        """By which a client knows its user in an event. It invites with the first."""

    @abstractmethod
    def user_ids_at(self, addresses: Sequence[str]) -> Mapping[str, str]:
        """For those that are proven to be a user's."""

    @abstractmethod
    def default_collection_id(self, viewer: Viewer) -> str | None:
        """Where the next invitation will arrive."""

    @abstractmethod
    def choose_default(self, viewer: Viewer, collection_id: str) -> bool:
        """False if invitations cannot arrive there."""

    @abstractmethod
    def is_organisers_right(self, refusal: NotAllowed) -> bool:
        """Whether it refuses a change to a meeting that only the organiser can make."""


_registered: list[SchedulingSupport] = []


def register_scheduling(support: SchedulingSupport) -> None:
    _registered[:] = [support]


def scheduling() -> SchedulingSupport:
    return _registered[0]
