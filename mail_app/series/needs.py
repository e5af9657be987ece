"""What waits for one person: mail that names them or touches their subsystems, unanswered."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from typing import Self

from mail_app.mailing_list import MailingList
from mail_app.maintainers.subsystems import SubsystemIndex
from mail_app.parsing import parse_addresses
from mail_app.patches.series import PatchSeries
from mail_app.patches.trailers import mailbox_of
from mail_app.series.reading import listings
from mail_app.series.rows import ALL, UNANSWERED, stored_series, subsystem_mark
from mail_app.series.states import states_of
from mail_app.store.reading import stored_discussions
from mail_app.store.rows import Discussion
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.store import Item, Put

MAX_ADDRESSES = 20
MAX_OWN_SUBSYSTEMS = 100
# One page looks through this many series and discussions at most.
_LOOKED_THROUGH = 1000
_READ_TOGETHER = 50
_SORT_KEY = "MAIL_IDENTITY"


@dataclass(frozen=True)
class MailIdentity:
    """Who a user is on their mailing lists. It is the same on all of them."""

    addresses: tuple[str, ...] = ()
    # Besides those that a MAINTAINERS file gives to these addresses.
    subsystems: tuple[str, ...] = ()

    @classmethod
    def of(cls, viewer: Viewer) -> Self:
        key = viewer.personal.key(_SORT_KEY)
        item = viewer.personal.fetch([key]).get(key, {})
        return cls(tuple(item.get("addresses", ())), tuple(item.get("subsystems", ())))

    @property
    def mailboxes(self) -> set[str]:
        return set(map(mailbox_of, self.addresses))

    def subsystems_in(self, index: SubsystemIndex) -> list[str]:
        chosen = filter(None, map(index.named, self.subsystems))
        given = (it for each in self.mailboxes for it in index.looked_after_by(each))
        return sorted({each.name for each in (*chosen, *given)})


@use_case
def set_identity(work: Work, /, addresses: str, subsystems: Iterable[str]) -> None:
    """`addresses` is as it was typed: on lines of their own, or with commas between them."""
    emails = [each.email for each in parse_addresses(addresses.replace("\n", ","))]
    names = [*dict.fromkeys(subsystems)]
    if len(emails) != addresses.count("@") or (addresses.strip() and not emails):
        raise InvalidInput("Write one address on each line, as ann@example.org.", "addresses")
    if len(emails) > MAX_ADDRESSES:
        raise InvalidInput(f"Give at most {MAX_ADDRESSES} addresses.", "addresses")
    if len(names) > MAX_OWN_SUBSYSTEMS:
        raise InvalidInput(f"Choose at most {MAX_OWN_SUBSYSTEMS} subsystems.", "subsystems")
    item = {"entityType": _SORT_KEY, "addresses": [*dict.fromkeys(emails)], "subsystems": names}
    work.write(Put(work.personal.key(_SORT_KEY).attributes() | item))


@dataclass(frozen=True)
class WaitingMail:
    about: PatchSeries | Discussion
    names_me: bool
    subsystems: list[str]


def waiting_for(
    viewer: Viewer,
    mailing_list: MailingList,
    mailboxes: set[str],
    subsystems: Iterable[str],
    before: str | None,
    limit: int,
) -> tuple[list[WaitingMail], str | None]:
    """Newest first, with the position from which to look further back if there is more."""
    marks = {subsystem_mark(name): name for name in subsystems}
    each_index = (listings(mailing_list, it, before, 200, True) for it in (ALL, UNANSWERED))
    merged = heapq.merge(*each_index, key=itemgetter(0), reverse=True)
    rows = (row for row in merged if row[0] != before)
    found: list[WaitingMail] = []
    last = None
    for _ in range(_LOOKED_THROUGH // _READ_TOGETHER):
        some = list(islice(rows, _READ_TOGETHER))
        wanted = {
            position[-20:]: item
            for position, item in some
            if mailboxes.isdisjoint(item["writers"])
            and not (mailboxes.isdisjoint(item["named"]) and _own(item, marks) == [])
        }
        found += (
            WaitingMail(
                each, not mailboxes.isdisjoint(wanted[key]["named"]), _own(wanted[key], marks)
            )
            for key, each in _still_open(viewer, mailing_list, wanted).items()
        )
        last = some[-1][0] if some else None
        if not last or len(found) >= limit:
            break
    return found, last if next(rows, None) else None


def _own(item: Item, marks: dict[str, str]) -> list[str]:
    return [marks[each] for each in item.get("subsystems", ()) if each in marks]


def _still_open(
    viewer: Viewer, mailing_list: MailingList, rows: dict[str, Item]
) -> dict[str, PatchSeries | Discussion]:
    series = stored_series.read(mailing_list, (it for it in rows if "subsystems" in rows[it]))
    states = states_of(viewer, mailing_list, series.values())
    found: dict[str, PatchSeries | Discussion] = {
        **stored_discussions(mailing_list, (it for it in rows if "subsystems" not in rows[it])),
        **{key: each for key, each in series.items() if states[key].awaits_review},
    }
    return {key: found[key] for key in rows if key in found}
