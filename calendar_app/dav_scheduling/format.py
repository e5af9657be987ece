"""Events as CalDAV resources, with the rules that hold for those that are meetings."""

from calendar_app.dav.format import EventFormat, bundle_of_resource
from calendar_app.dav.naming import resource_name
from calendar_app.ical.bundles import Bundle
from calendar_app.invitations.copies import is_own_copy
from calendar_app.invitations.devices import invites, without_forcing
from calendar_app.invitations.inviting import mailing
from calendar_app.invitations.meeting import find_meeting, is_over, meeting_id, organiser_id_of
from calendar_app.repositories import events
from nexus_site.accounts import users
from nexus_site.core.work import Work
from nexus_site.dav.addresses import DavPath, Level
from nexus_site.dav.collections import Collection, collections_of
from nexus_site.dav.errors import CALDAV, Forbidden
from nexus_site.dav.resources import PutBody, Resource


class MeetingFormat(EventFormat):
    def check(self, work: Work, collection: Collection, stored: Bundle, wanted: Bundle) -> None:
        organisers = {each.organiser.address for each in wanted.events if each.organiser}
        if len(organisers) > 1 and (organiser_id_of(stored) or invites(work, stored, wanted)):
            message = "Every occurrence of a meeting must have the same organiser."
            raise Forbidden(message, f"{CALDAV}same-organizer-in-all-components")
        if organisers and not stored.events and not is_over(wanted, work.now):
            for other in collections_of(work.whole):
                if other.id != collection.id and self in other.formats:
                    _check_is_not_in(work, other, wanted.uid, organisers)

    def is_stored_as_sent(self, work: Work, resource: Resource, upload: PutBody) -> bool:
        """The scheduler has yet to run, and changes SEQUENCE and the answers of a meeting."""
        meeting = bundle_of_resource(resource)
        first = meeting.events[0]
        if any(each.organiser_id for each in meeting.events):
            return False
        if first.organiser:
            before = find_meeting(work.committed, meeting_id(first))
            if invites(work, before, meeting) or without_forcing(meeting) is not meeting:
                return False
        return super().is_stored_as_sent(work, resource, upload)

    def remove_without_reply(self, work: Work, collection: Collection, resource: Resource) -> None:
        """An organiser's guests are told all the same."""
        is_guest = any(each.invited_as for each in bundle_of_resource(resource).events)
        with mailing(work, not is_guest):
            self.remove(work, collection, resource)


def _check_is_not_in(work: Work, other: Collection, uid: str, organisers: set[str]) -> None:
    """A second resource would invite everyone again, or take an answer that reaches nobody."""
    part = other.part_of(work.whole)
    twin_id = events.master_id_for(part, other.id, uid)
    twin = find_meeting(part, twin_id) if twin_id else Bundle(uid)
    if not (twin.events and (organiser := twin.events[0].organiser)):
        return
    is_guests = is_own_copy(work, twin.events[0]) and organiser.address in organisers
    if is_guests or organiser_id_of(twin) == work.user_id:
        path = DavPath(Level.MEMBER, other.name, resource_name(twin))
        raise Forbidden(
            "This meeting is in another of your calendars. Move it in Nexus.",
            f"{CALDAV}unique-scheduling-object-resource",
            path.href(users.get(work.user_id)),
        )
