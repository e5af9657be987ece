"""Making and changing booking pages."""

from collections.abc import Container
from itertools import count
from typing import Any

from django.urls import reverse
from django.utils.text import slugify

from calendar_app.actions.calendars import default_calendar, writable_among
from calendar_app.booking.page import MAX_FORMER_SLUGS, MAX_PAGES, MAX_SLUG_LENGTH, BookingPage
from calendar_app.booking.repositories import booking_pages
from calendar_app.repositories import calendars
from nexus_site.core.edit import CommitHook
from nexus_site.core.entity import own_fields
from nexus_site.core.notifications import Notice
from nexus_site.core.preferences import NoticeTopic
from nexus_site.core.repository import E
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.notifications.telling import tell_all
from nexus_site.lib.errors import InvalidInput, NotAllowed
from nexus_site.reads.members import active_members
from nexus_site.store import Item

_ONLY_OWNER = "Only the member who made a booking page can change it, since it has their name."


@use_case
def create_page(work: Work, /, **fields: Any) -> BookingPage:
    """The slug comes from the title, and the calendar is the default one, unless they are given."""
    if len(booking_pages.owned(work)) >= MAX_PAGES:
        raise InvalidInput(f"You can have at most {MAX_PAGES} booking pages.")
    wanted = slugify(fields.get("title") or "") or "meeting"
    fields["slug"] = fields.get("slug") or _free_slug(wanted, _slugs_in_use(work))
    fields["calendar_id"] = fields.get("calendar_id") or default_calendar(work).id
    return _save(work, BookingPage.checked(**fields | {"owner_id": work.user_id}), None)


@use_case
def edit_page(work: Work, /, page_id: str, version: int | None, **changes: Any) -> BookingPage:
    page = booking_pages.get(work, page_id, version)
    edited = page.changed(**changes)
    if edited.slug != page.slug:
        former = [slug for slug in (*page.former_slugs, page.slug) if slug != edited.slug]
        edited = edited.changed(former_slugs=former[-MAX_FORMER_SLUGS:])
    return _save(work, edited, page)


def check_owned(viewer: Viewer, page: BookingPage) -> None:
    if not page.is_owned_by(viewer.user_id):
        raise NotAllowed(_ONLY_OWNER)


def _save(work: Work, page: BookingPage, before: BookingPage | None) -> BookingPage:
    changed = set(page.fields_differing_from(before) if before else BookingPage.model_fields)
    if before and changed - {"links"}:
        check_owned(work, before)
    if "slug" in changed and page.slug in _slugs_in_use(work, page.id):
        raise InvalidInput("Another of your pages has this address.", "slug")
    _check_calendars(work, page, changed)
    space_id = work.shared_id_of(page.space_id)
    members = {member.id: member for member in active_members(work, space_id)}
    if "host_ids" in changed and not {work.user_id, *members}.issuperset(page.host_ids):
        raise InvalidInput("Choose hosts among the members of the page’s shared space.", "host_ids")
    page = work.save(page)
    asked = before.host_ids if before and "space_id" not in changed else ()
    if newcomers := [id_ for id_ in page.host_ids if id_ in members and id_ not in asked]:
        title = f"{members[work.user_id].username} asks you to take bookings for “{page.title}”"
        notice = Notice(title, url=reverse("booking:page", args=[page.id]))
        tell_all(work, newcomers, page, notice, NoticeTopic.ASSIGNMENT)
    return page


def _check_calendars(viewer: Viewer, page: BookingPage, changed: set[str]) -> None:
    known = calendars.find_many(viewer, [page.calendar_id or "", *(page.busy_calendar_ids or ())])
    writable = {calendar.id for calendar in writable_among(viewer, known.values())}
    if "calendar_id" in changed and page.calendar_id not in {None, *writable}:
        raise InvalidInput("Choose a calendar that you can add events to.", "calendar_id")
    if "busy_calendar_ids" in changed and not known.keys() >= set(page.busy_calendar_ids or ()):
        raise InvalidInput("One of these calendars does not exist.", "busy_calendar_ids")


def _slugs_in_use(work: Work, besides_id: str = "") -> set[str]:
    pages = (it for it in booking_pages.every(work.whole) if it.is_owned_by(work.user_id))
    return {page.slug for page in pages if page.id != besides_id}


def _free_slug(wanted: str, taken: Container[str]) -> str:
    stem = wanted[: MAX_SLUG_LENGTH - 4]
    tried = (f"{stem}-{number}" if number > 1 else wanted[:MAX_SLUG_LENGTH] for number in count(1))
    return next(slug for slug in tried if slug not in taken)


class PageOwners(CommitHook):
    """However a page is saved, as by an import or an undo, it speaks only for whoever made it."""

    def completed(self, work: Work, entity: E, stored: Item | None) -> E:
        if not isinstance(entity, BookingPage):
            return entity
        before = booking_pages.decode(stored) if stored else None
        return entity.model_copy(update=_corrections(work, entity, before))


def _corrections(work: Work, page: BookingPage, before: BookingPage | None) -> dict[str, Any]:
    changes = _changes_on_arrival(work, page) if page.version and before is None else {}
    if work.is_steward:
        return changes
    if before and not before.is_owned_by(work.user_id):
        if own_fields(BookingPage).keys() & set(page.fields_differing_from(before)):
            raise NotAllowed(_ONLY_OWNER)
        return changes
    if page.version and not page.is_owned_by(work.user_id):
        return changes
    if before is None or before.slug != page.slug:
        changes["slug"] = _free_slug(page.slug, _slugs_in_use(work, page.id))
    return changes | {"owner_id": work.user_id}


def _changes_on_arrival(here: Work, page: BookingPage) -> dict[str, Any]:
    """One that is moved or brought back goes off, rather than offer someone's time unasked."""
    if page.shared_space_id:
        return {} if here.is_steward or page.owner_id == here.user_id else {"is_active": False}
    user_id = here.partition.id
    was_theirs = page.owner_id == user_id and user_id in (page.host_ids or (user_id,))
    return {} if was_theirs else {"is_active": False, "owner_id": user_id, "host_ids": ()}
