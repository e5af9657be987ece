"""The properties of each kind of address, as XML."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from django.utils.http import http_date

from nexus_site.accounts.user import User
from nexus_site.core.viewer import Viewer
from nexus_site.dav.addresses import DavPath, Level
from nexus_site.dav.built_in import home_description
from nexus_site.dav.collections import COMPONENTS, Collection, Description, collections_of
from nexus_site.dav.contents import MemberBodies
from nexus_site.dav.errors import CALDAV, DAV
from nexus_site.dav.mailboxes import INBOX, OUTBOX
from nexus_site.dav.markup import APPLE, CALENDARSERVER, element, href, text
from nexus_site.dav.queries import COLLATIONS
from nexus_site.dav.resources import MAX_RESOURCE_BYTES, Resource
from nexus_site.dav.scheduling import scheduling
from nexus_site.dav.sync import current_token
from nexus_site.lib.ical.writing import CONTENT_TYPE

DISPLAY_NAME = f"{DAV}displayname"
RESOURCE_TYPE = f"{DAV}resourcetype"
COLOR = f"{APPLE}calendar-color"
COMPONENT_SET = f"{CALDAV}supported-calendar-component-set"
CALENDAR_DATA = f"{CALDAV}calendar-data"
SCHEDULE_TAG = f"{CALDAV}schedule-tag"
DEFAULT_CALENDAR = f"{CALDAV}schedule-default-calendar-URL"

_PRINCIPAL_REPORTS = (f"{DAV}principal-property-search", f"{DAV}principal-search-property-set")
_MEMBER_REPORTS = (f"{CALDAV}calendar-query", f"{CALDAV}calendar-multiget")
_COLLECTION_REPORTS = (*_MEMBER_REPORTS, f"{CALDAV}free-busy-query", f"{DAV}sync-collection")
_READING = (f"{DAV}read", f"{DAV}read-current-user-privilege-set", f"{CALDAV}read-free-busy")
_WRITING = tuple(
    f"{DAV}{name}" for name in ("write", "write-properties", "write-content", "bind", "unbind")
)
_SCHEDULING = {
    INBOX: (
        f"{DAV}unbind",
        *(f"{CALDAV}schedule-deliver{end}" for end in ("", "-invite", "-reply")),
        f"{CALDAV}schedule-query-freebusy",
    ),
    OUTBOX: tuple(f"{CALDAV}schedule-send{end}" for end in ("", "-invite", "-reply", "-freebusy")),
}

# An element's content, or what works it out when that takes time.
Content = str | Callable[[], str]
DataWriter = Callable[[Resource], str]


@dataclass(frozen=True)
class Properties:
    href: str
    live: Mapping[str, Content]
    # Whole elements, as a client set them.
    dead: Mapping[str, str] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [name for name in {**self.live, **self.dead} if name != CALENDAR_DATA]

    def written(self, name: str) -> str | None:
        if name in self.dead:
            return self.dead[name]
        content = self.live.get(name)
        if content is None:
            return None
        return element(name, content if isinstance(content, str) else content())


class MemberProperties(NamedTuple):
    """Those of all the members of one collection."""

    base_href: str
    shared: Mapping[str, Content]
    own: Mapping[str, DataWriter]


def reports_at(level: Level, mailbox: str = "") -> tuple[str, ...]:
    if mailbox and level is Level.COLLECTION:
        return (*_MEMBER_REPORTS, f"{DAV}sync-collection") if mailbox == INBOX else ()
    by_level = {Level.COLLECTION: _COLLECTION_REPORTS, Level.MEMBER: _MEMBER_REPORTS}
    return by_level.get(level, _PRINCIPAL_REPORTS)


def of_folder(user: User, viewer: Viewer, level: Level) -> Properties:
    """For what lies above the calendars."""
    address = DavPath(level).href(user)
    live = _common(user, level, _WRITING if level is Level.HOME else ())
    live[RESOURCE_TYPE] = element(f"{DAV}collection")
    live[DISPLAY_NAME] = text(user.name) if level is Level.PRINCIPAL else "Nexus"
    # Some clients look for the home at whichever address they were given.
    live[f"{CALDAV}calendar-home-set"] = href(DavPath(Level.HOME).href(user))
    if level is Level.HOME:
        live[COMPONENT_SET] = _components(COMPONENTS)
        return _described(address, live, home_description(user, viewer))
    if level is Level.PRINCIPAL:
        mail = href(f"mailto:{quote(user.email, safe='@+')}") if user.email else ""
        addresses = (quote(each, safe=":@+'") for each in scheduling().addresses_of(user))
        live |= {
            f"{CALDAV}{name}-URL": href(DavPath(Level.COLLECTION, name).href(user))
            for name in (INBOX, OUTBOX)
        }
        live |= {
            RESOURCE_TYPE: element(f"{DAV}collection") + element(f"{DAV}principal"),
            f"{DAV}principal-URL": href(address),
            f"{DAV}alternate-URI-set": mail,
            f"{DAV}group-membership": "",
            f"{CALDAV}calendar-user-address-set": "".join(map(href, addresses)),
            f"{CALDAV}calendar-user-type": "INDIVIDUAL",
        }
    return Properties(address, live)


def of_collection(user: User, viewer: Viewer, collection: Collection) -> Properties:
    if collection.mailbox:
        return _of_mailbox(user, viewer, collection)
    token = current_token(collection.part_of(viewer), collection)
    # Not even write-properties when read-only: Thunderbird takes that for leave to edit events.
    live = _common(user, Level.COLLECTION, _WRITING if collection.is_writable else ()) | {
        RESOURCE_TYPE: element(f"{DAV}collection") + element(f"{CALDAV}calendar"),
        f"{DAV}sync-token": token,
        f"{CALENDARSERVER}getctag": token,
        COMPONENT_SET: _components(collection.components),
        f"{CALDAV}supported-calendar-data": element(
            CALENDAR_DATA, **{"content-type": "text/calendar", "version": "2.0"}
        ),
        f"{CALDAV}supported-collation-set": "".join(
            element(f"{CALDAV}supported-collation", name) for name in COLLATIONS
        ),
        f"{CALDAV}max-resource-size": str(MAX_RESOURCE_BYTES),
    }
    address = DavPath(Level.COLLECTION, collection.name).href(user)
    return _described(address, live, collection.source.description_of(viewer, collection))


def _of_mailbox(user: User, viewer: Viewer, collection: Collection) -> Properties:
    def default_calendar() -> str:
        id_ = scheduling().default_collection_id(viewer)
        names = (each.name for each in collections_of(viewer) if each.id == id_)
        return "".join(href(DavPath(Level.COLLECTION, name).href(user)) for name in names)

    mailbox = collection.mailbox
    live = _common(user, Level.COLLECTION, _SCHEDULING[mailbox], mailbox)
    live[RESOURCE_TYPE] = element(f"{DAV}collection") + element(f"{CALDAV}{mailbox}")
    if mailbox == INBOX:
        token = current_token(collection.part_of(viewer), collection)
        live |= {f"{DAV}sync-token": token, f"{CALENDARSERVER}getctag": token}
        live[DEFAULT_CALENDAR] = default_calendar
    address = DavPath(Level.COLLECTION, collection.name).href(user)
    return _described(address, live, collection.description)


def of_members(
    user: User, collection: Collection, contents: MemberBodies, write_data: DataWriter | None = None
) -> MemberProperties:
    is_writable = collection.is_writable and not collection.mailbox
    shared = _common(user, Level.MEMBER, _WRITING if is_writable else ())
    write = write_data or (lambda member: contents.of(member).decode(errors="replace"))
    own: dict[str, DataWriter] = {
        f"{DAV}getetag": lambda member: member.etag,
        f"{DAV}getcontenttype": lambda member: f"{CONTENT_TYPE}; component={member.component}",
        f"{DAV}getcontentlength": lambda member: str(len(contents.of(member))),
        f"{DAV}getlastmodified": lambda member: http_date(member.modified_at.timestamp()),
        SCHEDULE_TAG: collection.schedule_tag,
        CALENDAR_DATA: lambda member: text(write(member)),
    }
    base = DavPath(Level.COLLECTION, collection.name).href(user)
    return MemberProperties(base, shared | {RESOURCE_TYPE: ""}, own)


def _described(address: str, live: Mapping[str, Content], description: Description) -> Properties:
    chosen = {DISPLAY_NAME: text(description.display_name)}
    if description.color:
        chosen[COLOR] = text(description.color)
    return Properties(address, {**live, **chosen}, description.properties)


def _common(
    user: User, level: Level, writing: Iterable[str], mailbox: str = ""
) -> dict[str, Content]:
    principal = href(DavPath(Level.PRINCIPAL).href(user))
    return {
        f"{DAV}current-user-principal": principal,
        f"{DAV}owner": principal,
        f"{DAV}principal-collection-set": href(DavPath(Level.PRINCIPALS).href(user)),
        f"{DAV}current-user-privilege-set": lambda: "".join(
            element(f"{DAV}privilege", element(name)) for name in (*_READING, *writing)
        ),
        f"{DAV}supported-report-set": lambda: "".join(
            element(f"{DAV}supported-report", element(f"{DAV}report", element(name)))
            for name in reports_at(level, mailbox)
        ),
    }


def _components(names: Iterable[str]) -> str:
    return "".join(element(f"{CALDAV}comp", name=name) for name in names)
