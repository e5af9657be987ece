"""How a feature takes part in every commit, without the commit engine importing it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from nexus_site.core.repository import E
from nexus_site.store import Item, Write

if TYPE_CHECKING:
    from nexus_site.core.edit import Edit
    from nexus_site.core.work import Work


class CommitHook:
    """A feature overrides what applies, and passes one to `add_commit_hook` at start-up.

    Each method sees entities of every kind, and must read nothing for one that is not its concern.
    """

    # The fields that `completed` works out. The log does not list them as edited.
    derived_fields: frozenset[str] = frozenset()

    def checked(self, work: "Work", entity: E) -> E:
        """Runs on what a use case saves, before it is compared with what is stored."""
        return entity

    def completed(self, work: "Work", entity: E, stored: Item | None) -> E:
        """Runs on what has changed or is brought back, given the item that it replaces."""
        return entity

    def writes(self, edit: "Edit") -> Iterable[Write]:
        """More items to commit with the entity."""
        return ()

    def counted(self, edit: "Edit") -> Mapping[str, int]:
        """What the edit adds to the counts on the log's head."""
        return {}

    def groups(self, edit: "Edit") -> Iterable[str]:
        """More marks on the log's head that the edit moves."""
        return ()


commit_hooks: list[CommitHook] = []


def add_commit_hook(hook: CommitHook) -> None:
    """Hooks run in the order in which they were added."""
    commit_hooks.append(hook)
