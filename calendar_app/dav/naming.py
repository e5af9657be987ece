"""A resource goes by the name that a client gave it, or else by the id of its series."""

from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle
from calendar_app.repositories import events
from nexus_site.core.entity import new_id
from nexus_site.core.viewer import Viewer
from nexus_site.dav.names import name_guard

SUFFIX = ".ics"


def series_id(event: Event) -> str:
    return event.master_id or event.id


def default_name(event: Event) -> str:
    return series_id(event) + SUFFIX


def id_in(name: str) -> str:
    """The id of the series that would have this name by default."""
    return name.removesuffix(SUFFIX)


def resource_name(bundle: Bundle) -> str:
    holders = [bundle.master] if bundle.master else bundle.overrides
    return next((each.dav_name for each in holders if each.dav_name), default_name(holders[0]))


def with_free_name(viewer: Viewer, event: Event) -> Event:
    """While an event was deleted, a client may have stored another under its name."""
    if event.is_override and not event.dav_name:
        return event
    name = event.dav_name or default_name(event)
    is_taken = events.holders(viewer, [name_guard(event.calendar_id, name)])
    return event.changed(dav_name=new_id() + SUFFIX) if is_taken else event
