"""Events as CalDAV resources. A series with its overrides is one."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, tzinfo
from functools import partial
from typing import cast

from calendar_app.dav.finding import bundles_during, bundles_near, bundles_of, later_part_ids
from calendar_app.dav.naming import SUFFIX, default_name, id_in, resource_name, series_id
from calendar_app.dav.scheduling_objects import schedule_tag_of, with_statuses
from calendar_app.dav.uploads import (
    discard,
    has_added_color,
    header_of,
    in_servers_terms,
    placed,
    read_upload,
    replace,
    replaced,
    with_alarms_sent,
)
from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle, write_bundle
from calendar_app.ical.event_facets import read_uid
from calendar_app.repositories import events
from nexus_site.core.entity import new_id
from nexus_site.core.log import Change
from nexus_site.core.personal_values import as_own
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.collections import Collection, ResourceFormat, states_during
from nexus_site.dav.names import name_guard
from nexus_site.dav.resources import PutBody, Resource
from nexus_site.features.ical_originals.large_lines import put_back
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.writing import ZonesInUse, write_file
from nexus_site.reads.catalogue import Outline


class EventFormat(ResourceFormat):
    component = "VEVENT"
    types = (Event.TYPE,)

    def every(self, viewer: Viewer, collection: Collection) -> Iterable[Resource]:
        return self.candidates(viewer, collection, None, None)

    def candidates(
        self, viewer: Viewer, collection: Collection, start: datetime | None, end: datetime | None
    ) -> Iterable[Resource]:
        found = bundles_near(viewer, collection.id, start, end)
        return (
            _resource(viewer, each) if isinstance(each, Bundle) else _listed(viewer, each)
            for each in found
        )

    def overlapping(
        self,
        viewer: Viewer,
        collection: Collection,
        start: datetime | None,
        end: datetime | None,
        zone: tzinfo,
    ) -> Iterable[Resource] | None:
        found = bundles_during(viewer, collection.id, start, end, zone) if start and end else None
        return None if found is None else [_resource(viewer, bundle) for bundle in found]

    def find_many(
        self, viewer: Viewer, collection: Collection, names: Sequence[str]
    ) -> dict[str, Resource]:
        guards = {name: name_guard(collection.id, name) for name in names}
        holders = events.holders(viewer, guards.values())
        ids = (holders.get(guard, id_in(name)).partition("_")[0] for name, guard in guards.items())
        found = (_resource(viewer, each) for each in bundles_of(viewer, collection.id, ids))
        return {resource.name: resource for resource in found if resource.name in guards}

    def touched(
        self, viewer: Viewer, collection: Collection, changes: Sequence[Change]
    ) -> Iterator[str]:
        states = states_during(viewer, changes, events, {"calendarId", "davName"})
        here = [event for event in states if event.calendar_id == collection.id]
        for event in here:
            if not event.is_attached:
                yield event.dav_name or default_name(event)
            if event.is_override and not event.is_attached and event.dav_name:
                # The other overrides go by default while this one is not there to name them.
                yield default_name(event)
        changed = {series_id(event) for event in here if event.is_override}
        # An item with no version stands for a change to the member's own alarms.
        own = {item.id for change in changes for item in change.items if not item.version}
        if any(event.id in own and (event.is_master or event.is_override) for event in here):
            changed |= later_part_ids(viewer, collection.id)
        yield from map(resource_name, bundles_of(viewer, collection.id, changed))

    def name_of_uid(self, viewer: Viewer, collection: Collection, uid: str) -> str | None:
        master_id = events.master_id_for(viewer, collection.id, _stored_uid(uid))
        found = bundles_of(viewer, collection.id, [master_id] if master_id else [])
        return resource_name(found[0]) if found else None

    def store(
        self,
        work: Work,
        collection: Collection,
        name: str,
        upload: PutBody,
        current: Resource | None,
    ) -> None:
        incoming = read_upload(upload, collection.id)
        stored = bundle_of_resource(current) if current else Bundle(incoming.uid)
        wanted = replaced(stored, incoming, series_id(stored.events[0]) if current else new_id())
        wanted = in_servers_terms(wanted, stored, upload)
        self.check(work, collection, stored, wanted)
        replace(work.whole, stored, placed(wanted, collection.id, name, header_of(upload)))

    def check(self, work: Work, collection: Collection, stored: Bundle, wanted: Bundle) -> None:
        """A subclass refuses an upload here, before anything is saved."""

    def schedule_tag(self, resource: Resource) -> str:
        return schedule_tag_of(bundle_of_resource(resource))

    def store_alarms(self, work: Work, current: Resource, given: PutBody, sent: PutBody) -> bool:
        edited = with_alarms_sent(bundle_of_resource(current), given, sent)
        for event in edited:
            work.whole.save(event)
        return bool(edited)

    def is_stored_as_sent(self, work: Work, resource: Resource, upload: PutBody) -> bool:
        has_every_part = len(resource.entities) == len(upload.entries)
        return has_every_part and not has_added_color(bundle_of_resource(resource), upload)

    def remove(self, work: Work, collection: Collection, resource: Resource) -> None:
        discard(work.whole, bundle_of_resource(resource))

    def move(self, work: Work, resource: Resource, destination: Collection, name: str) -> None:
        stored = bundle_of_resource(resource)
        header = stored.events[0].dav_header
        wanted = placed(stored, destination.id, name, header)
        if wanted.master and resource.viewer.partition.id != work.partition.id:
            master = wanted.master.changed(space_id=destination.space_id)
            wanted = Bundle(wanted.uid, master, wanted.overrides)
        replace(work.whole, stored, wanted)


def _stored_uid(uid: str) -> str:
    return read_uid([Property.of_text("UID", uid)])


def _resource(viewer: Viewer, bundle: Bundle) -> Resource:
    # An override that is deleted and made again starts its versions anew, which only a master's
    # version would show.
    stamp = "" if bundle.master else "".join(each.model_dump_json() for each in bundle.overrides)
    name, write = resource_name(bundle), partial(_written, viewer, bundle)
    return Resource(viewer, name, EventFormat.component, bundle.uid, bundle.events, write, stamp)


def _listed(viewer: Viewer, outline: Outline[Event]) -> Resource:
    uid, name, _ = outline.values

    def write() -> bytes:
        return _written(viewer, Bundle(uid, outline.decoded()))

    return Resource(
        viewer, name or outline.id + SUFFIX, EventFormat.component, uid, [outline], write
    )


def bundle_of_resource(resource: Resource) -> Bundle:
    return _bundle_of(cast(Sequence[Event], resource.entities))


def _bundle_of(parts: Sequence[Event]) -> Bundle:
    first, *others = parts
    if first.is_override:
        return Bundle(first.uid, None, (first, *others))
    return Bundle(first.uid, first, tuple(others))


def _written(viewer: Viewer, bundle: Bundle) -> bytes:
    if viewer.partition.is_shared:
        bundle = _bundle_of(as_own(viewer.whole, list(bundle.events)))
    bundle, zones = _bundle_of(list(map(with_statuses, bundle.events))), ZonesInUse()
    header = Component.parse("VCALENDAR", bundle.events[0].dav_header).properties
    components = (put_back(viewer, each) for each in write_bundle(bundle, zones))
    return b"".join(write_file(components, zones, header))
