"""What admins have done. An entry commits together with the action that it records."""

import time
from enum import StrEnum
from typing import ClassVar

from nexus_site.core.connection import table
from nexus_site.core.entity import Entity, attributes_of
from nexus_site.core.paging import Listing, Paging
from nexus_site.store import Key, Put, Query

# No user can have this name, since it has spaces.
COMMAND_LINE = "The command line"

_PARTITION = "ADMIN_LOG"


class AdminAction(StrEnum):
    SET_UP = "SET_UP"
    CREATED = "CREATED"
    INVITED = "INVITED"
    MADE_LINK = "MADE_LINK"
    SET_PASSWORD = "SET_PASSWORD"
    DISABLED = "DISABLED"
    ENABLED = "ENABLED"
    GRANTED_ADMIN = "GRANTED_ADMIN"
    REMOVED_ADMIN = "REMOVED_ADMIN"
    DELETED = "DELETED"
    OPENED_SIGN_UP = "OPENED_SIGN_UP"
    CLOSED_SIGN_UP = "CLOSED_SIGN_UP"
    SET_QUOTA = "SET_QUOTA"
    SET_DEFAULT_QUOTA = "SET_DEFAULT_QUOTA"
    OPENED_LINK_SIGN_UP = "OPENED_LINK_SIGN_UP"
    CLOSED_LINK_SIGN_UP = "CLOSED_LINK_SIGN_UP"
    APPOINTED_OWNER = "APPOINTED_OWNER"
    HID_REPORTED = "HID_REPORTED"
    REMOVED_COMMENT = "REMOVED_COMMENT"
    SHOWED_AGAIN = "SHOWED_AGAIN"
    SET_PUBLIC_PAGES = "SET_PUBLIC_PAGES"


_WORDS = {
    AdminAction.SET_UP: "set up this server",
    AdminAction.CREATED: "created",
    AdminAction.INVITED: "invited",
    AdminAction.MADE_LINK: "made a password link for",
    AdminAction.SET_PASSWORD: "set the password of",
    AdminAction.DISABLED: "disabled",
    AdminAction.ENABLED: "enabled",
    AdminAction.GRANTED_ADMIN: "gave admin rights to",
    AdminAction.REMOVED_ADMIN: "took admin rights from",
    AdminAction.DELETED: "deleted",
    AdminAction.OPENED_SIGN_UP: "opened sign-up",
    AdminAction.CLOSED_SIGN_UP: "closed sign-up",
    AdminAction.SET_QUOTA: "set the file quota of",
    AdminAction.SET_DEFAULT_QUOTA: "set the default file quota",
    AdminAction.OPENED_LINK_SIGN_UP: "let links to shared spaces create accounts",
    AdminAction.CLOSED_LINK_SIGN_UP: "stopped links to shared spaces from creating accounts",
    AdminAction.APPOINTED_OWNER: "handed a shared space over to",
    AdminAction.HID_REPORTED: "hid something reported of",
    AdminAction.REMOVED_COMMENT: "removed a reported comment by",
    AdminAction.SHOWED_AGAIN: "showed again something hidden of",
    AdminAction.SET_PUBLIC_PAGES: "set public pages to",
}


class LogEntry(Entity):
    TYPE: ClassVar[str] = "ADMIN_ACTION"

    # Names and not ids, so that an entry still reads well once a user is deleted.
    actor: str
    action: AdminAction
    subject: str = ""

    @property
    def words(self) -> str:
        return _WORDS[self.action]


def record(actor: str, action: AdminAction, subject: str = "") -> Put:
    entry = LogEntry(actor=actor, action=action, subject=subject, version=1)
    # An id alone orders only by the millisecond, and one action can make two entries.
    key = Key(_PARTITION, f"{time.time_ns():020d}#{entry.id}")
    return Put(key.attributes() | {"entityType": entry.TYPE} | attributes_of(entry))


def newest(paging: Paging) -> Listing[LogEntry]:
    items = table().query_all(paging.narrowed(Query(_PARTITION, descending=True)))
    return paging.take((item["SK"], LogEntry.model_validate(item)) for item in items)
