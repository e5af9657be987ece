"""A person's page: who may see it, and the sections that apps add to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from django.utils.safestring import SafeString

from nexus_site.accounts import users
from nexus_site.accounts.blocks import is_blocked_by
from nexus_site.accounts.user import User
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.showing import Person
from nexus_site.lib.errors import NotFound
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest


@dataclass(frozen=True)
class PersonSection:
    # It gets `viewer`, `person` and the context, and draws `<section class="space-section">`.
    template: str
    order: int
    # None leaves the section out.
    context: Callable[[UserRequest, Person], Mapping[str, Any] | None]


_sections: dict[str, PersonSection] = {}


def add_person_section(section: PersonSection) -> None:
    _sections[section.template] = section


def person_sections(request: UserRequest, person: Person) -> list[SafeString]:
    common = {"viewer": request.viewer, "person": person}
    return [
        render_html(section.template, {**common, **context}, request)
        for section in sorted(_sections.values(), key=attrgetter("order"))
        if (context := section.context(request, person)) is not None
    ]


def user_named(viewer: Viewer, username: str) -> User:
    """Someone who has blocked the viewer is not found."""
    user = users.named(username)
    if user is None or not user.is_active or is_blocked_by(viewer, user.id):
        raise NotFound("There is nobody by this name.")
    return user
