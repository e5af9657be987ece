"""One item of a list: its panel, its place, and how far the reader is with it."""

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lists_app import actions, progress, reading
from lists_app.films import FilmKind
from lists_app.forms import (
    EditListItemForm,
    EpisodeForm,
    PositionForm,
    QuickTitleForm,
    RatingForm,
)
from lists_app.kinds import page_url
from lists_app.models import CuratedList, Episode, ListItem
from lists_app.tallies import tally_of
from lists_app.views.cards import poster_of
from lists_app.views.lists import filter_of
from nexus_site.features.community.showing import shown
from nexus_site.lib.errors import InvalidInput
from nexus_site.web.forms import cleaned
from nexus_site.web.item_menus import ItemMenu, MenuAction, deleting
from nexus_site.web.pages import render_dialog, render_panel, saved
from nexus_site.web.request import UserRequest


def item_url(item: ListItem, name: str = "item") -> str:
    return reverse(f"lists:{name}", args=[item.list_id, item.id])


@require_POST
def add_item(request: UserRequest, list_id: str) -> HttpResponse:
    """Add a title at the end."""
    actions.list_to_change(request.viewer, list_id)
    item = actions.add_item(request.viewer, list_id, **cleaned(QuickTitleForm(request.POST)))
    again = (
        " again. It was in this list already" if actions.is_repeated(request.viewer, item) else ""
    )
    return saved(request, f"Added “{item.title}”{again}", undo=True)


@require_safe
def read_item(request: UserRequest, list_id: str, list_item_id: str) -> HttpResponse:
    """Show a title with the curator's note and the reader's own progress."""
    viewer = request.viewer
    found, item = actions.shown_item(viewer, list_id, list_item_id)
    [own] = progress.progress_for(viewer, [item])
    context = {
        "shared_space_id": item.shared_space_id,
        "curated": found.item,
        "item": item,
        "progress": own,
        "can_edit": found.is_insider and viewer.can_edit(item),
        "poster_of": poster_of,
    }
    return render_panel(request, "lists/item.html", context, behind=page_url(list_id))


@require_http_methods(["GET", "POST"])
def edit_item(request: UserRequest, list_id: str, list_item_id: str) -> HttpResponse:
    """Change a title's details and its note."""
    viewer = request.viewer
    actions.list_to_change(viewer, list_id)
    _, item = actions.shown_item(viewer, list_id, list_item_id)
    form = EditListItemForm.of(item, request.POST)
    if form.is_valid():
        with form.catching_refusals():
            actions.edit_item(viewer, list_id, list_item_id, item.version, **form.changes)
            return saved(request, "Saved", undo=True, panel=item_url(item))
    context = {"item": item, "form": form}
    return render_panel(request, "lists/item_form.html", context, behind=page_url(list_id))


@require_http_methods(["GET", "POST"])
def move_item(request: UserRequest, list_id: str, list_item_id: str) -> HttpResponse:
    """Save a drop, which names the item above it, or ask for a position by its number."""
    viewer = request.viewer
    actions.list_to_change(viewer, list_id)
    found, item = actions.shown_item(viewer, list_id, list_item_id)
    if after_id := request.POST.get("after_id"):
        actions.edit_item(viewer, list_id, list_item_id, after_id=after_id)
        return saved(request, f"Moved “{item.title}”", undo=True)
    form = PositionForm(request.POST if request.method == "POST" else None)
    count = tally_of(found.there, list_id).count
    if form.is_valid():
        with form.catching_refusals():
            position = min(form.cleaned_data["position"], count)
            actions.move_to_position(viewer, list_id, list_item_id, position)
            return saved(request, f"Moved “{item.title}” to no. {position:,}", undo=True)
    form.fields["position"].widget.attrs |= {"autofocus": True, "placeholder": f"1 to {count:,}"}
    context = {"item": item, "form": form, "count": count}
    return render_dialog(request, "lists/move.html", context, behind=page_url(list_id))


@require_POST
def remove_item(request: UserRequest, list_id: str, list_item_id: str) -> HttpResponse:
    """Take an item out of its list."""
    item = actions.remove_item(request.viewer, list_id, list_item_id)
    return saved(request, f"Removed “{item.title}”", undo=True, close_panel=True)


@require_POST
def set_watched(request: UserRequest, list_id: str, list_item_id: str) -> HttpResponse:
    """Mark a title as watched or unseen, for this user and in every list."""
    _, item = actions.shown_item(request.viewer, list_id, list_item_id)
    is_done = bool(request.POST.get("is_done"))
    progress.set_progress(request.viewer, item, is_done=is_done)
    done, not_done = ("done", "not done") if item.kind is FilmKind.OTHER else ("watched", "unseen")
    return saved(request, f"“{item.title}” is {done if is_done else not_done}", undo=True)


@require_POST
def rate(request: UserRequest, list_id: str, list_item_id: str) -> HttpResponse:
    """Give stars, which also marks a film as watched. A show can be rated part of the way in."""
    _, item = actions.shown_item(request.viewer, list_id, list_item_id)
    rating = cleaned(RatingForm(request.POST))["rating"] or None
    also = {"is_done": True} if rating and item.kind is not FilmKind.SHOW else {}
    progress.set_progress(request.viewer, item, rating=rating, **also)
    return saved(request, f"Rated {rating:g} of 5" if rating else "Rating removed", undo=True)


@require_POST
def set_episode(request: UserRequest, list_id: str, list_item_id: str) -> HttpResponse:
    """Set a show's next episode. With `is_watched`, that one was seen and the next follows."""
    _, item = actions.shown_item(request.viewer, list_id, list_item_id)
    episode = Episode.checked(**cleaned(EpisodeForm(request.POST)))
    if "is_watched" in request.POST:
        after = progress.watch_episode(request.viewer, item, episode)
        words = f"Finished “{item.title}”" if after.is_done else f"Watched {episode}"
        return saved(request, words, undo=True)
    lengths = item.seasons[episode.season - 1 : episode.season]
    if lengths and episode.number > lengths[0]:
        raise InvalidInput(f"Season {episode.season} has {lengths[0]:,} episodes.")
    progress.set_progress(request.viewer, item, next_episode=episode, is_done=False)
    return saved(request, f"Next is {episode}", undo=True)


@require_safe
def pick_one(request: UserRequest, list_id: str) -> HttpResponse:
    """Pick an unseen title at random, among those that the page's filters leave."""
    viewer, asked = request.viewer, filter_of(request)
    found = shown(viewer, CuratedList.TYPE, list_id)
    wanted = reading.ListFilter(True, asked.most_minutes, asked.genre)
    item = reading.pick_one(viewer, found.there, list_id, wanted, request.GET.get("not", ""))
    is_narrowed = bool(asked.most_minutes or asked.genre)
    context = {
        "item": item and item.as_seen(found),
        "is_narrowed": is_narrowed,
        "poster_of": poster_of,
    }
    return render_dialog(request, "lists/pick.html", context, behind=page_url(list_id))


def item_menu(request: UserRequest, list_id: str, list_item_id: str) -> ItemMenu:
    found, item = actions.shown_item(request.viewer, list_id, list_item_id)
    [own] = progress.progress_for(request.viewer, [item])
    label, values = ("Mark as unseen", {}) if own.is_done else ("Mark as watched", {"is_done": 1})
    groups = [
        [
            MenuAction("Open", "arrow-right", item_url(item), opens="panel"),
            MenuAction(label, "eye", item_url(item, "watched"), "w", values=values),
            MenuAction("Find an evening", "calendar-plus", item_url(item, "evening"), "", "dialog"),
        ]
    ]
    if found.is_insider and request.viewer.can_edit(item):
        move = item_url(item, "move")
        groups += [
            [
                MenuAction("Edit", "pencil", item_url(item, "edit-item"), "e", "panel"),
                MenuAction("Move to the top", "chevron-up", move, values={"position": 1}),
                MenuAction("Move to position…", "list", move, "m", "dialog"),
            ],
            [deleting(item_url(item, "remove"), "Remove from the list")],
        ]
    return ItemMenu(item.title, groups)
