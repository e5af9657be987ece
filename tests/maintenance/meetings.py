"""A meeting whose invitations have yet to be delivered and mailed."""

from unittest.mock import patch

from calendar_app.actions.events import create_event, delete_event
from calendar_app.invitations import delivery
from calendar_app.invitations.inviting import AskedGuest, guest_list
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.dav.mailboxes import deliver
from tests.support.dav import ics


def get_a_message(viewer):
    use_case(deliver)(viewer, "host", "plan", ics("plan").encode())


def invite(user_id):
    viewer = Viewer.load(user_id)
    guests = guest_list(viewer, [AskedGuest("guest")])
    withdrawn = create_event(viewer, title="Talk", start_utc="2027-06-02T09:00:00Z", guests=guests)
    delete_event(Viewer.load(user_id, "caldav"), withdrawn.id, None)
    viewer.refresh()
    guests = guest_list(viewer, [AskedGuest("guest"), AskedGuest(email="sam@example.org")])
    with patch.object(delivery, "MOST_GUESTS_AT_ONCE", 0):
        create_event(viewer, title="Plan", start_utc="2027-06-01T09:00:00Z", guests=guests)
