"""Discover, a curator's lists, and the buttons for liking, copying and taking a list away."""

from collections import Counter
from collections.abc import Sequence

from django.http import HttpResponse, HttpResponseBase
from django.views.decorators.http import require_GET, require_POST

from lists_app.discover import actions
from lists_app.discover.browsing import DiscoverFilter, discovered, is_on_show
from lists_app.discover.index import LIKE
from lists_app.importing.csv_out import csv_response
from lists_app.models import CuratedList
from lists_app.tmdb import client
from lists_app.views.cards import cards_of
from nexus_site.accounts.rate_limit import allowances
from nexus_site.core.paging import Listing, Paging
from nexus_site.features.community.marks import mark_counts
from nexus_site.features.community.showing import Person, Shown, shown, shown_by
from nexus_site.lib.tags import merged_counts, tag_keys
from nexus_site.web.pages import Context, render_page, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.reversing import url_of

PAGE_SIZE = 24
_TAGS_OFFERED, _OF_FOLLOWED = 12, 4
_LONGEST_SEARCH = 200


@require_GET
def discover(request: UserRequest) -> HttpResponse:
    """The lists that are shown to the site, by likes or by date."""
    viewer, asked = request.viewer, request.GET
    tab = asked.get("show") if asked.get("show") in ("new", "following", "liked") else None
    text, tag = (asked.get(name, "").strip()[:_LONGEST_SEARCH] for name in ("q", "tag"))
    wanted = DiscoverFilter(
        text, tag, by_likes=tab is None, is_following=tab == "following", is_liked=tab == "liked"
    )
    page = discovered(viewer, wanted, Paging(asked.get("after"), PAGE_SIZE))
    followed: Listing[Shown[CuratedList]] = Listing([])
    if wanted == DiscoverFilter() and not asked.get("after"):
        newest = DiscoverFilter(by_likes=False, is_following=True)
        followed = discovered(viewer, newest, Paging(limit=_OF_FOLLOWED))
    below = {each.item.id for each in page.items}
    context = {
        "wanted": wanted,
        "tab": tab,
        "cards": cards_of(page.items),
        "likes": _likes([*followed.items, *page.items]),
        "has_tmdb": client.is_on(),
        "next": page.next,
        "is_later_page": bool(asked.get("after")),
        "followed": cards_of([each for each in followed.items if each.item.id not in below]),
        "tags": _tags_to_offer(page.items, tag),
    }
    return render_page(request, "lists/discover.html", context)


def _likes(founds: Sequence[Shown[CuratedList]]) -> dict[str, int]:
    counts = mark_counts(None, (each.item.id for each in founds))
    return {list_id: count[LIKE] for list_id, count in counts.items()}


def _tags_to_offer(founds: Sequence[Shown[CuratedList]], chosen: str) -> list[str]:
    tags = list(merged_counts(Counter(tag for each in founds for tag in each.item.tags)))
    offered = tags[:_TAGS_OFFERED]
    return [chosen, *offered] if chosen and not tag_keys([chosen]) <= tag_keys(offered) else offered


def lists_of_person(request: UserRequest, person: Person) -> Context | None:
    """Their section of a person's page."""
    founds = list(filter(is_on_show, shown_by(request.viewer, person.id, CuratedList.TYPE)))
    is_whole = request.GET.get("lists") == "all"
    shown_now = founds if is_whole else founds[:PAGE_SIZE]
    if not founds:
        return None
    return {"cards": cards_of(shown_now), "likes": _likes(shown_now), "total": len(founds)}


@require_POST
def like(request: UserRequest, list_id: str) -> HttpResponse:
    """Give a like, or take it back."""
    allowances.spend(request.viewer.user_id)
    actions.set_like(request.viewer, list_id, is_on=bool(request.POST.get("is_on")))
    return saved(request)


@require_POST
def copy(request: UserRequest, list_id: str) -> HttpResponse:
    """Make a list of one's own from this one, and open it."""
    made = actions.copy_list(request.viewer, list_id)
    return saved(request, "Copied to your lists", undo=True, page=url_of("lists:page", made.id))


@require_GET
def download(request: UserRequest, list_id: str) -> HttpResponseBase:
    """The list as a CSV file for Letterboxd."""
    return csv_response(request.viewer, shown(request.viewer, CuratedList.TYPE, list_id))
