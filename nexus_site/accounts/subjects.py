"""The sub-navigation of the settings and the admin page. Other apps add to it in `ready`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.http import HttpResponse

from nexus_site.accounts.lost_secrets import lost_secrets
from nexus_site.web.pages import render_page
from nexus_site.web.request import UserRequest

# In the session of a user who had something to enter again when they signed in.
HAS_LOST_SECRETS = "hasLostSecrets"


class Subject(NamedTuple):
    label: str
    icon: str
    route: str
    order: int


class Subnav:
    def __init__(self, heading: str, *subjects: Subject) -> None:
        self.heading = heading
        self._subjects = set(subjects)

    def add(self, subject: Subject) -> None:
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
    Subject("Preferences", "settings", "settings", 10),
    Subject("Connect a device", "smartphone", "settings-devices", 19),
    Subject("E-mail", "mail", "settings-email", 20),
    Subject("Password", "lock", "settings-password", 30),
    Subject("API tokens", "key-round", "settings-tokens", 40),
)
admin_pages = Subnav(
    "Admin",
    Subject("Users", "users", "admin-users", 10),
    Subject("Sign-up", "user-plus", "admin-sign-up", 20),
    Subject("Storage", "paperclip", "admin-storage", 22),
    Subject("Worker", "timer", "admin-worker", 25),
    Subject("Log", "clock", "admin-log", 30),
)
