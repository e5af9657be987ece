"""Finds a page for someone who is not signed in, and the hosts whose time it offers."""

from dataclasses import replace
from typing import Any, NamedTuple

from django.urls import reverse

from calendar_app.booking.booking import CHANNEL, HostAgreement
from calendar_app.booking.page import BookingPage, HostRule
from calendar_app.booking.repositories import agreements, booking_pages
from nexus_site.accounts import users
from nexus_site.core.actor import Role
from nexus_site.core.connection import table
from nexus_site.core.repository import is_possible_id
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.web.concurrency import wait_for_share

NO_PAGE = "There is no booking page at this address."


class PublicPage(NamedTuple):
    """A guest may be shown the page's title, description, length and questions, and no more."""

    page: BookingPage
    owner: Viewer
    username: str

    @property
    def path(self) -> str:
        return page_path(self.username, self.page)


def page_path(username: str, page: BookingPage) -> str:
    return reverse("booking:guest:page", args=[username, page.slug])


def find_page(username: str, slug: str) -> PublicPage:
    """Every address that takes no bookings gets the same `NotFound`."""
    user = users.named(username)
    if user and user.is_active:
        # A user's guests have a share of their own, so that they cannot lock that user out.
        wait_for_share(f"readers of {user.id}")
        owner = Viewer.load(user.id, CHANNEL)
        if (page := booking_pages.at_slug(owner, slug.lower())) and page.is_active:
            return PublicPage(page, owner, user.name)
    raise NotFound(NO_PAGE)


def reopen_page(owner_id: str, page_id: str) -> PublicPage:
    """As it is now."""
    user = users.find(owner_id)
    if user and user.is_active:
        owner = Viewer.load(owner_id, CHANNEL)
        page = booking_pages.find(owner, page_id)
        if page and page.is_active and page.is_owned_by(owner_id):
            return PublicPage(page, owner, user.name)
    raise NotFound("This page no longer takes bookings.")


def active_viewers(user_ids: list[str]) -> dict[str, Viewer]:
    """Without those who are disabled or gone."""
    user_ids = list(filter(is_possible_id, user_ids))
    keys = [key for id_ in user_ids for key in Viewer.keys(id_)]
    items = table().batch_get(keys) if keys else {}
    active = (id_ for id_ in user_ids if users.among(id_, items))
    return {id_: Viewer.from_items(id_, items, CHANNEL) for id_ in active}


def asked_host_ids(page: BookingPage, owner_id: str) -> tuple[str, ...]:
    """The owner comes first, if they are among them."""
    if not (page.shared_space_id and page.host_ids):
        return (owner_id,)
    return tuple(sorted(page.host_ids, key=lambda id_: id_ != owner_id))


def agreed_host_ids(viewer: Viewer, page: BookingPage) -> list[str]:
    """An owner who names themselves has agreed by that."""
    owner_id = page.owner_id if page.shared_space_id else viewer.user_id
    asked = asked_host_ids(page, owner_id)
    if asked == (owner_id,):
        return [owner_id]
    given = agreements.find_many(viewer.home_of(page), asked).values()
    agreed = {owner_id, *(each.id for each in given if page.id in each.page_ids)}
    return [id_ for id_ in asked if id_ in agreed]


def hosts_of(public: PublicPage) -> list[Viewer]:
    """Nobody, if the page needs all of its hosts and lacks one."""
    page, owner = public.page, public.owner
    agreed = agreed_host_ids(owner, page)
    known = active_viewers([id_ for id_ in agreed if id_ != owner.user_id])
    known[owner.user_id] = owner
    hosts = [known[id_] for id_ in agreed if id_ in known]
    is_whole = len(hosts) == len(asked_host_ids(page, owner.user_id))
    return hosts if is_whole or page.host_rule is HostRule.ANY else []


@use_case
def agree_to_host(work: Work, page_id: str, *, agrees: bool) -> None:
    """Bookings that have been made stay when a member withdraws."""
    page = booking_pages.get(work, page_id)
    if not page.shared_space_id or (agrees and work.user_id not in page.host_ids):
        raise InvalidInput("This page does not name you as a host.")
    # The choice is the member's own, so a viewer makes it too.
    here = work.join(replace(work.home_of(page).partition, role=Role.EDITOR))
    agreement = agreements.find(here, work.user_id) or HostAgreement(id=work.user_id)
    others = booking_pages.find_many(here, agreement.page_ids).keys() - {page.id}
    here.save(agreement.changed(page_ids=sorted(others | {page.id} if agrees else others)))


def end_agreement(here: Work, user_id: str, **_: Any) -> None:
    """It hears `member_left`, so that whoever comes back is asked again."""
    if agreement := agreements.find(here, user_id):
        here.delete(agreement)
