"""All of a user's lists, one list's page, and its details."""

from collections import Counter
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lists_app import reading
from lists_app.actions import is_on_its_way, list_to_change
from lists_app.forms import EditListForm, ListForm
from lists_app.kinds import APP, list_kind, page_url
from lists_app.models import CuratedList, ListLayout
from lists_app.reading import ListFilter
from lists_app.repositories import curated_lists
from lists_app.tallies import tally_of
from lists_app.views.cards import cards_of, poster_of
from lists_app.views.slots import slot_context
from lists_app.watched_counts import watched_count
from nexus_site.core.items import create_item, delete_item, edit_item
from nexus_site.core.space import Space
from nexus_site.core.targets import references_of
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.showing import shown, shown_many
from nexus_site.lib.tags import merged_counts, tag_key, tag_keys
from nexus_site.reads.spaces import members_of, spaces
from nexus_site.web.item_menus import ItemMenu, MenuAction, deleting
from nexus_site.web.pages import render_page, render_panel, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.shared_look import read_only
from nexus_site.web.space_sections import ROWS_SHOWN, SpaceSection

CARDS_A_PAGE = 36
LENGTHS = (30, 60, 90, 120, 150)
_MOST_TAGS = 12


@require_safe
def show_lists(request: UserRequest) -> HttpResponse:
    """Show the user's lists and those of their shared spaces, the newest first."""
    viewer, tag, space_id = request.viewer, request.GET.get("tag", ""), request.GET.get("space")
    every = curated_lists.short_list(viewer)[::-1] if viewer.count(CuratedList.TYPE) else []
    ids = [
        each.id
        for each in every
        if (not tag or tag_key(tag) in tag_keys(each.tags)) and space_id in (None, each.space_id)
    ]
    number = _number(request, "page") or 1
    found = shown_many(viewer, CuratedList.TYPE, ids[(number - 1) * CARDS_A_PAGE :][:CARDS_A_PAGE])
    tags = merged_counts(Counter(name for each in every for name in each.tags))
    context = {
        "cards": cards_of(list(found.values())),
        "total": len(every),
        "tags": list(tags.items())[:_MOST_TAGS],
        "tag": tag,
        "is_narrowed": bool(tag or space_id),
        "number": number,
        "has_next": len(ids) > number * CARDS_A_PAGE,
    }
    return render_page(request, "lists/index.html", context)


@require_safe
def show_list(request: UserRequest, list_id: str) -> HttpResponse:
    """Show a page of a list's items, with the reader's own progress."""
    viewer = request.viewer
    found = shown(viewer, CuratedList.TYPE, list_id)
    curated, there = found.item, found.there
    tally, wanted, number = tally_of(there, list_id), filter_of(request), _number(request, "page")
    if wanted:
        page = reading.filtered_page(viewer, there, list_id, wanted, number or 1)
    else:
        page = reading.numbered_page(there, list_id, tally.count, number or 1)
    can_edit = found.is_insider and viewer.can_edit(curated)
    asked = request.GET.get("as", "").upper()
    context = {
        "found": found,
        "curated": curated,
        "tally": tally,
        "page": page.as_seen(found).with_progress(viewer),
        "watched": watched_count(viewer, there, list_id),
        "wanted": wanted,
        "genres": sorted(merged_counts(tally.genres).items(), key=lambda it: tag_key(it[0])),
        "lengths": LENGTHS,
        "shown_as": asked if asked in ListLayout.__members__ else curated.layout.value,
        "can_edit": can_edit,
        "is_moving": found.is_insider and is_on_its_way(there, list_id),
        "poster_of": poster_of,
    }
    with read_only(found.is_insider and not can_edit):
        return render_page(request, "lists/page.html", context | slot_context(request, found))


def filter_of(request: UserRequest) -> ListFilter:
    genre = request.GET.get("genre", "")[:100]
    return ListFilter("unseen" in request.GET, _number(request, "minutes"), genre)


def _number(request: UserRequest, name: str) -> int | None:
    asked = request.GET.get(name, "")
    return int(asked) if asked.isdecimal() and len(asked) < 7 else None


@require_safe
def read_details(request: UserRequest, list_id: str) -> HttpResponse:
    """Show a list with its files, links and history. Those are not for outsiders."""
    viewer = request.viewer
    found = shown(viewer, CuratedList.TYPE, list_id)
    if not found.is_insider:
        return redirect(page_url(list_id))
    curated, [card] = found.item, cards_of([found])
    space = spaces.find(viewer, curated.space_id) if curated.space_id else None
    context = {"curated": curated, "card": card, "space": space}
    return render_panel(request, "lists/details.html", context, behind=page_url(list_id))


@require_http_methods(["GET", "POST"])
def new_list(request: UserRequest) -> HttpResponse:
    """Start a list, in the `space` that it was begun from."""
    viewer = request.viewer
    form = ListForm(request.POST or None, initial={"space_id": request.GET.get("space")})
    form.offer_spaces(filter(viewer.can_edit, spaces.by_title(viewer)))
    if form.is_valid():
        with form.catching_refusals():
            page = page_url(create_item(viewer, list_kind, **form.cleaned_data).id)
            return saved(request, "List created", undo=True, page=page, close_panel=True)
    chosen = form["space_id"].value() if "space_id" in form.fields else None
    context = {"form": form, "shared_space_id": viewer.shared_id_of(chosen)}
    return render_panel(request, "lists/form.html", context, behind=reverse("lists:index"))


@require_http_methods(["GET", "POST"])
def edit_list(request: UserRequest, list_id: str) -> HttpResponse:
    """Change a list's own fields, and who sees it."""
    viewer = request.viewer
    curated = list_to_change(viewer, list_id)
    form = EditListForm(request.POST or None, initial=dict(curated), version=curated.version)
    form.offer_spaces(filter(viewer.can_edit, spaces.by_title(viewer)))
    if form.is_valid():
        with form.catching_refusals():
            edit_item(viewer, list_kind, list_id, curated.version, **form.changes)
            details = reverse("lists:details", args=[list_id])
            return saved(request, "List saved", undo=True, panel=details)
    context = {"curated": curated, "form": form}
    return render_panel(request, "lists/form.html", context, behind=page_url(list_id))


@require_POST
def set_layout(request: UserRequest, list_id: str) -> HttpResponse:
    """Show a list as posters or as rows from now on."""
    list_to_change(request.viewer, list_id)
    edit_item(request.viewer, list_kind, list_id, None, layout=request.POST.get("layout"))
    return saved(request)


@require_POST
def delete_list(request: UserRequest, list_id: str) -> HttpResponse:
    """Put a list in the trash with its items."""
    list_to_change(request.viewer, list_id)
    delete_item(request.viewer, list_kind, list_id)
    return saved(request, "List deleted", undo=True, page=reverse("lists:index"), close_panel=True)


def list_menu(request: UserRequest, list_id: str) -> ItemMenu:
    found = shown(request.viewer, CuratedList.TYPE, list_id)
    opening = MenuAction(
        "Open", "arrow-right", page_url(list_id), opens="main", is_for_viewers=True
    )
    if not found.is_insider:
        return ItemMenu(found.item.title, [[opening]])
    edit, delete = (reverse(f"lists:{name}", args=[list_id]) for name in ("edit", "delete"))
    groups = [[opening, MenuAction("Edit", "pencil", edit, "e", "panel")], [deleting(delete)]]
    return ItemMenu(found.item.title, groups, about=found.item)


def _in_space(viewer: Viewer, space: Space) -> dict[str, Any] | None:
    """A member sees a shared space's lists even before they use the app themselves."""
    is_wanted = viewer.preferences.uses_app(APP) or space.shared_space_id
    if not (is_wanted and viewer.count(CuratedList.TYPE)):
        return None
    members = members_of(viewer, CuratedList, space.id)
    references = references_of(viewer, reversed(members[-ROWS_SHOWN:])).values()
    return {"kind": list_kind, "references": references, "total": len(members)} if members else None


SPACE_SECTION = SpaceSection("lists/space_section.html", 46, _in_space)
