"""The addresses of calendars that must be entered, or made, again."""

from collections.abc import Iterator

from django.urls import reverse

from calendar_app.publishing.publication import publications_of
from calendar_app.repositories import calendars
from nexus_site.accounts.lost_secrets import LostSecret
from nexus_site.core.viewer import Viewer
from nexus_site.lib.encryption import is_unreadable


def lost_addresses(viewer: Viewer) -> Iterator[LostSecret]:
    unshown = {each.calendar_id for each in publications_of(viewer) if is_unreadable(each.secret)}
    for calendar in calendars.short_list(viewer):
        if calendar.lacks_address:
            label = f"Enter the address of the subscription “{calendar.name}”"
            yield LostSecret(label, reverse("calendar:edit", args=[calendar.id]))
        if calendar.id in unshown:
            label = f"“{calendar.name}” is still published. To see its address, replace it"
            yield LostSecret(label, reverse("calendar:publish", args=[calendar.id]))
