"""How the rest of the app joins the store's batches, and hears of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.dispatch import Signal

from mail_app.mailing_list import MailingList
from mail_app.parsing import ParsedMessage
from mail_app.store.batches import MailBatch
from mail_app.store.rows import Discussion, Posting
from nexus_site.core.viewer import Viewer


@dataclass
class DiscussionChange:
    """A discussion as a batch leaves it."""

    key: str
    # All of its messages, in the order in which they joined it.
    postings: list[Posting] = field(default_factory=list)
    # Those that are new, by key.
    arrived: dict[str, ParsedMessage] = field(default_factory=dict)
    # The stored discussions that it has absorbed.
    merged_keys: list[str] = field(default_factory=list)
    # A hook may change these. The discussion is filed under them.
    subsystems: set[str] = field(default_factory=set)


class MailArrival(NamedTuple):
    discussion: Discussion
    # The new ones.
    postings: list[Posting]
    merged_keys: list[str]


BatchHook = Callable[[MailBatch, Sequence[DiscussionChange]], None]
RemovalHook = Callable[[MailBatch, Mapping[str, Sequence[DiscussionChange]]], None]
MailKeeper = Callable[[Viewer, MailingList], Iterable[str]]

batch_hooks: list[BatchHook] = []
removal_hooks: list[RemovalHook] = []
keepers: list[MailKeeper] = []

# Sent after a batch with the `mailing_list`, its `arrivals` and `is_historic`, and again if a kill
# comes between. The list is still held, so a receiver cannot write to its mail.
mail_arrived = Signal()


def add_batch_hook(hook: BatchHook) -> None:
    """What it stages commits with the messages."""
    batch_hooks.append(hook)


def add_removal_hook(hook: RemovalHook) -> None:
    """It gets the discussions, if any, that are left of each which loses messages, by its key."""
    removal_hooks.append(hook)


def add_keeper(keeper: MailKeeper) -> None:
    """Given the part that holds a list, it names Message-IDs whose discussions never expire."""
    keepers.append(keeper)
