"""What CalDAV asks about the people who meet, and what it is given at start-up."""

from collections.abc import Mapping, Sequence

from calendar_app.dav_scheduling.format import MeetingFormat
from calendar_app.invitations.addresses import users_at
from calendar_app.invitations.copies import calendar_for_invitations
from calendar_app.invitations.replying import OrganisersPart
from calendar_app.kept_lines.guests import local_address
from calendar_app.publication import is_published
from calendar_app.repositories import calendars
from nexus_site.accounts import blocks
from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.user import User
from nexus_site.core import kinds
from nexus_site.core.viewer import Viewer
from nexus_site.dav.collections import register_format, register_source
from nexus_site.dav.mailboxes import MailboxSource, message_kind, remove_messages_from
from nexus_site.dav.scheduling import SchedulingSupport, register_scheduling
from nexus_site.lib.errors import NotAllowed


class MeetingSupport(SchedulingSupport):
    def addresses_of(self, user: User) -> Sequence[str]:
        return [local_address(user.id), *([f"mailto:{user.email.lower()}"] if user.email else [])]

    def user_ids_at(self, addresses: Sequence[str]) -> Mapping[str, str]:
        return {address: user.id for address, user in users_at(addresses).items()}

    def default_collection_id(self, viewer: Viewer) -> str | None:
        own = viewer.personal
        calendar = calendar_for_invitations(own, calendars.short_list(own))
        return calendar.id if calendar else None

    def choose_default(self, viewer: Viewer, collection_id: str) -> bool:
        calendar = calendars.find(viewer.personal, collection_id)
        if not (calendar and calendar.takes_events) or is_published(viewer, calendar):
            return False
        change_preferences(viewer, default_calendar_id=calendar.id)
        return True

    def is_organisers_right(self, refusal: NotAllowed) -> bool:
        return isinstance(refusal, OrganisersPart)


def register_meetings() -> None:
    """After the calendars' source, so that a calendar keeps a name that a mailbox has too."""
    kinds.register(message_kind)
    register_format(MeetingFormat())
    register_source(MailboxSource())
    register_scheduling(MeetingSupport())
    blocks.blocked.connect(remove_messages_from)
