"""Which messages a person has read: a bit for each, by its serial.

A serial never changes, so the marks hold when mail comes late and when discussions merge.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Self

from mail_app.mailing_list import MailingList
from mail_app.side_rows import SideRow
from mail_app.store.rows import Discussion
from nexus_site.core.keys import user_partition
from nexus_site.core.viewer import Viewer
from nexus_site.store import Key

# In hexadecimal, a page then stays within one write unit.
_SERIALS_A_PAGE = 3072


def own_prefix(store_id: str) -> str:
    """What a person keeps about one list lies together in their partition."""
    return f"MAIL_READER#{store_id}#"


def own_key(user_id: str, mailing_list: MailingList, name: str) -> Key:
    return Key(user_partition(user_id), own_prefix(mailing_list.store_id) + name)


class ReadPage(SideRow):
    TYPE: ClassVar[str] = "MAIL_READ"

    bits: str = "0"


@dataclass(frozen=True)
class ReadMarks:
    _pages: dict[int, int]

    @classmethod
    def of(cls, viewer: Viewer, mailing_list: MailingList, some: Iterable[Discussion]) -> Self:
        """It knows the messages of these discussions, after one read."""
        numbers = list({serial // _SERIALS_A_PAGE for each in some for serial in each.serials})
        pages = ReadPage.read_many([_page_key(viewer, mailing_list, each) for each in numbers])
        return cls({number: int(it.bits, 16) for number, it in zip(numbers, pages, strict=True)})

    def is_unread(self, serial: int) -> bool:
        number, place = divmod(serial, _SERIALS_A_PAGE)
        return not self._pages.get(number, 0) >> place & 1

    def unread_count(self, discussion: Discussion) -> int:
        return sum(map(self.is_unread, discussion.serials))


def mark(
    viewer: Viewer, mailing_list: MailingList, serials: Iterable[int], *, is_read: bool = True
) -> None:
    masks: defaultdict[int, int] = defaultdict(int)
    for serial in serials:
        masks[serial // _SERIALS_A_PAGE] |= 1 << serial % _SERIALS_A_PAGE

    def marked(mask: int, page: ReadPage) -> ReadPage:
        bits = int(page.bits, 16)
        return page.changed(bits=f"{bits | mask if is_read else bits & ~mask:x}")

    for number, mask in masks.items():
        ReadPage.update(_page_key(viewer, mailing_list, number), partial(marked, mask))


def _page_key(viewer: Viewer, mailing_list: MailingList, number: int) -> Key:
    return own_key(viewer.user_id, mailing_list, f"READ#{number}")
