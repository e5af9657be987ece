"""What every page of a mailing list shares: its title and its tabs."""

from typing import Any

from django.urls import reverse

from mail_app.mailing_list import MailingList
from nexus_site.web.request import UserRequest

_TABS = {
    "discussions": ("Discussions", "mail:discussions", "d"),
    "series": ("Series", "mail:series-list", "s"),
    "subsystems": ("Subsystems", "mail:subsystems", "b"),
    "needs-me": ("Needs me", "mail:needs-me", "e"),
}


def frame(request: UserRequest, mailing_list: MailingList, tab: str) -> dict[str, Any]:
    """The context of a template that extends mail/frame.html."""
    tabs = [
        (label, reverse(route, args=[mailing_list.id]), key, name == tab)
        for name, (label, route, key) in _TABS.items()
    ]
    can_edit = request.viewer.can_edit(mailing_list)
    return {"mailing_list": mailing_list, "tabs": tabs, "can_edit": can_edit}
