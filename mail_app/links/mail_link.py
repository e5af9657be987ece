"""What stands for a discussion, a series or a patch where links need an entity."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, ClassVar

from pydantic import Field

from mail_app.mailing_list import MailingList
from mail_app.patches.series import SeriesState
from nexus_site.core.linkable import Linkable, digest_of
from nexus_site.core.repository import Repository
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.fields import MAX_TITLE_LENGTH, Title, plain_text


class MailSubject(StrEnum):
    DISCUSSION = "discussion"
    SERIES = "series"
    PATCH = "patch"


class MailLink(Linkable):
    TYPE: ClassVar[str] = "MAIL"

    title: Title
    mailing_list_id: Annotated[str, Field(pattern=r"^[0-9A-Za-z_-]{1,128}$")]
    about: MailSubject
    # Of one of its messages, which still leads there when discussions have merged.
    key: Annotated[str, Field(pattern=r"^[0-9a-f]{20}$")]
    message_id: Annotated[str, Field(max_length=1000)]
    # A series' state, and whether it was chosen when there was a later revision already.
    state: SeriesState = SeriesState.NEW
    state_outlasts_revision: bool = False

    @property
    def holders(self) -> Sequence[tuple[str, str]]:
        return [(MailingList.TYPE, self.mailing_list_id)]


mail_links = Repository(MailLink)


def link_id(mailing_list_id: str, about: str, key: str) -> str:
    """It is as long as any other id."""
    return digest_of(f"{mailing_list_id} {about} {key}")[:28]


def new_link(
    mailing_list: MailingList, about: str, key: str, title: str, message_id: str
) -> MailLink:
    return MailLink.checked(
        id=link_id(mailing_list.id, about, key),
        title=" ".join(plain_text(title).split())[:MAX_TITLE_LENGTH].strip() or "(no subject)",
        mailing_list_id=mailing_list.id,
        about=about,
        key=key,
        message_id=message_id,
    )


@use_case
def link_to(
    work: Work, /, mailing_list: MailingList, about: str, key: str, title: str, message_id: str
) -> MailLink:
    """The same one each time. Making it takes the right to edit the list: see `link_as_reader`."""
    link = new_link(mailing_list, about, key, title, message_id)
    return mail_links.find(work, link.id) or work.save(link)


def link_as_reader(
    viewer: Viewer, mailing_list: MailingList, about: str, key: str, title: str, message_id: str
) -> MailLink:
    """In a shared space Nexus makes it, so that a member who may only view can link it too."""
    space_id = mailing_list.shared_space_id
    maker = Viewer.steward(space_id) if space_id else viewer
    return link_to(maker, mailing_list, about, key, title, message_id)


def links_of(viewer: Viewer, mailing_list: MailingList) -> list[MailLink]:
    every = mail_links.short_list(viewer.home_of(mailing_list))
    return [each for each in every if each.mailing_list_id == mailing_list.id]


def linked_message_ids(viewer: Viewer, mailing_list: MailingList) -> list[str]:
    return [each.message_id for each in links_of(viewer, mailing_list)]
