"""How far a list has come in its archive, and how the last request went."""

from datetime import datetime
from typing import ClassVar, Self

from mail_app.mailing_list import MailingList
from mail_app.side_rows import SideRow
from mail_app.store.partitions import row_key
from nexus_site.core.linkable import digest_of
from nexus_site.lib.fields import Instant
from nexus_site.store import Key


class ArchiveState(SideRow):
    TYPE: ClassVar[str] = "MAIL_ARCHIVE"

    # A digest of the address, the search and the first day. Another one starts afresh.
    source: str = ""
    next_at: Instant | None = None
    # The archive has asked for no request before this.
    not_before: Instant | None = None
    # Set from the moment that a fetch is asked for, or begins, until its request has ended.
    is_fetching: bool = False
    checked_at: Instant | None = None
    problem: str = ""
    failures: int = 0
    # Digests of the last messages that the archive took in. All that it had before is fetched,
    # or is left to the sweep.
    markers: tuple[str, ...] = ()
    # The sweep has yet to fetch what was received up to this, in seconds since 1970.
    sweep_until: int | None = None
    sweep_span: int = 0
    sweep_from: int = 0
    # For a search: the replies that do not match it are asked for in a request of their own.
    are_threads_due: bool = False
    threads_at: Instant | None = None
    # How often it has looked for mail since it began, or since "Fetch now".
    polls: int = 0
    # The latest of what was wrong with single messages.
    remarks: tuple[str, ...] = ()
    # For an archive with no search: what its manifest said when all of it was last read.
    fingerprint: str = ""
    scanned_at: Instant | None = None
    scanned_count: int = 0

    @staticmethod
    def key(mailing_list: MailingList) -> Key:
        return row_key(mailing_list, "ARCHIVE", "ARCHIVE")

    @classmethod
    def of(cls, mailing_list: MailingList) -> Self:
        return cls.read(cls.key(mailing_list)).for_source_of(mailing_list)

    def for_source_of(self, mailing_list: MailingList) -> Self:
        source = source_of(mailing_list)
        if source == self.source:
            return self
        return type(self)(version=self.version, source=source, is_fetching=True)

    @property
    def is_busy(self) -> bool:
        return self.is_fetching or (self.has_more and not self.problem)

    @property
    def has_more(self) -> bool:
        return self.sweep_until is not None or self.are_threads_due

    @property
    def swept_back_to(self) -> datetime | None:
        if self.sweep_until is None or self.checked_at is None:
            return None
        return datetime.fromtimestamp(self.sweep_until, self.checked_at.tzinfo)


def source_of(mailing_list: MailingList) -> str:
    parts = mailing_list.archive_url, mailing_list.archive_query, mailing_list.archive_since
    return digest_of(repr(parts))
