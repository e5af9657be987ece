"""A mailing list. It is all of its mail that a user's or a space's partition holds."""

from datetime import date
from secrets import token_hex
from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from nexus_site.core.repository import Repository
from nexus_site.core.space import SpaceMember
from nexus_site.lib.fields import Line, Title, one_line

MAX_MAILING_LISTS = 100


def new_store_id() -> str:
    return token_hex(12)


class MailingList(SpaceMember):
    TYPE: ClassVar[str] = "MAILING_LIST"

    title: Title
    # The public-inbox archive that it follows, with a search that narrows it and a first day.
    archive_url: Annotated[str, AfterValidator(one_line(2000))] | None = None
    archive_query: Line = ""
    archive_since: date | None = None
    # A discussion expires once it has been quiet for this long. None keeps everything.
    keep_days: Annotated[int, Field(strict=True, ge=1, le=36_500)] | None = None
    # It names the partitions that hold the mail, so no input may ever set it.
    store_id: Annotated[str, Field(pattern=r"^[0-9a-f]{24}$")] = Field(default_factory=new_store_id)


mailing_lists = Repository(MailingList)
