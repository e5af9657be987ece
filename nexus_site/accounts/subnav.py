"""The sub-navigation of the settings and the admin page. Other apps add to it in `ready`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.http import HttpResponse

from nexus_site.accounts.lost_secrets import lost_secrets
from nexus_site.web.pages import render_page
from nexus_site.web.request import UserRequest

# In the session of a user who had something to enter again when they signed in.
HAS_LOST_SECRETS = "hasLostSecrets"


class SubnavEntry(NamedTuple):
    label: str
    icon: str
    route: str
    order: int


class Subnav:
    def __init__(self, heading: str, *subjects: SubnavEntry) -> None:
        self.heading = heading
        self._subjects = set(subjects)

    def add(self, subject: SubnavEntry) -> None:
        self._subjects.add(subject)

    def render(
        self, request: UserRequest, template: str, context: Mapping[str, Any]
    ) -> HttpResponse:
        """Render a template that extends accounts/subject.html."""
        subjects = sorted(self._subjects, key=lambda subject: subject.order)
        around = {"heading": self.heading, "subjects": subjects}
        lost = lost_secrets(request.viewer) if HAS_LOST_SECRETS in request.session else []
        return render_page(request, template, {**around, "lost_secrets": lost, **context})


settings_pages = Subnav(
    "Settings",
    SubnavEntry("Preferences", "settings", "settings", 10),
    SubnavEntry("Apps", "layout-grid", "settings-apps", 11),
    SubnavEntry("Connect a device", "smartphone", "settings-devices", 19),
    SubnavEntry("E-mail", "mail", "settings-email", 20),
    SubnavEntry("Password", "lock", "settings-password", 30),
    SubnavEntry("API tokens", "key-round", "settings-tokens", 40),
)
admin_pages = Subnav(
    "Admin",
    SubnavEntry("Users", "users", "admin-users", 10),
    SubnavEntry("Sign-up", "user-plus", "admin-sign-up", 20),
    SubnavEntry("Community", "globe", "admin-community", 21),
    SubnavEntry("Storage", "paperclip", "admin-storage", 22),
    SubnavEntry("Worker", "timer", "admin-worker", 25),
    SubnavEntry("Log", "clock", "admin-log", 30),
)
