"""The pages that need no sign-in. Each shows the list's public copy and its items, and no more."""

from collections.abc import Callable
from functools import lru_cache, partial
from html import unescape
from typing import cast

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.html import strip_tags
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.views.decorators.http import require_safe
from markupsafe import Markup

from lists_app.discover.index import LIKE
from lists_app.models import CuratedList, ListItem
from lists_app.posters import poster
from lists_app.public import feed
from lists_app.public.cache import PublicBody, page_number, public_response
from lists_app.reading import first_items, numbered_page
from lists_app.tallies import tally_of
from lists_app.tmdb import client, pictures
from nexus_site.accounts.views.show_once import full_url
from nexus_site.features.community.marks import mark_counts
from nexus_site.features.community.showing import Shown
from nexus_site.features.community.site_rules import SiteRules, site_rules
from nexus_site.lib.errors import NotFound
from nexus_site.lib.markdown import render_markdown
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest
from nexus_site.web.reversing import url_of

# They fetch a page that somebody has posted, for its card, and keep no index.
_PREVIEWERS = ("Twitterbot", "facebookexternalhit", "LinkedInBot", "Discordbot", "TelegramBot")

ListView = Callable[[UserRequest, str], HttpResponse]


def open_to_visitors(view: ListView) -> Callable[[HttpRequest, str], HttpResponse]:
    """A list's address gives the public page to whoever is not signed in."""

    @login_not_required
    @require_safe
    def list_page(request: HttpRequest, list_id: str) -> HttpResponse:
        if settings.SESSION_COOKIE_NAME in request.COOKIES and request.user.is_authenticated:
            return view(cast(UserRequest, request), list_id)
        try:
            # A tab whose session has ended must not swap a whole page into one of its regions.
            if "HTTP_HX_REQUEST" in request.META:
                raise NotFound
            return public_response(request, list_id, partial(_page, request))
        except NotFound:
            # A private list and one that never was get the same answer.
            return redirect_to_login(request.get_full_path())

    return list_page


@login_not_required
@require_safe
def list_feed(request: HttpRequest, list_id: str) -> HttpResponse:
    """The latest additions, for a feed reader."""

    def draw(found: Shown[CuratedList], rules: SiteRules) -> PublicBody:
        summary = _summary(_rendered(found.item.description))
        atom = feed.atom_of(found, _curator(found), summary, partial(full_url, request))
        return PublicBody(atom, feed.CONTENT_TYPE)

    return public_response(request, list_id, draw)


@login_not_required
@require_safe
def list_card(request: HttpRequest, list_id: str) -> HttpResponse:
    """The picture of the page's Open Graph tags."""

    def draw(found: Shown[CuratedList], rules: SiteRules) -> PublicBody:
        # A process loads Pillow only when it must.
        from lists_app.public.card import POSTERS_SHOWN, CardPoster, card_png

        posters = tuple(
            CardPoster(item.title, item.year, pictures.kept_picture(item.poster_path[1:]))
            for item in first_items(found.there, list_id, POSTERS_SHOWN)
        )
        byline = _byline(found, tally_of(found.there, list_id).count)
        return PublicBody(card_png(found.item.title, byline, posters), "image/png")

    return public_response(request, list_id, draw)


@login_not_required
@require_safe
def list_poster(request: HttpRequest, list_id: str, seal: str, name: str) -> HttpResponse:
    """Only one that the list's page has named, so that nobody fetches others through the site."""
    if not constant_time_compare(seal, _seal(list_id, name)):
        raise NotFound
    return public_response(
        request,
        list_id,
        lambda *_: PublicBody(pictures.picture(name), "image/jpeg"),
    )


@login_not_required
@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    """Everything but the public lists needs a sign-in or a secret address."""
    rules = site_rules()
    lines = ["User-agent: *", "Disallow: /"]
    if rules.has_public_pages and rules.is_open_to_search_engines:
        lines[1:1] = [f"Allow: {url_of('lists:index')}", "Allow: /static/"]
    elif rules.has_public_pages:
        lines += ["", *(f"User-agent: {name}" for name in _PREVIEWERS), "Disallow:"]
    return HttpResponse("\n".join([*lines, ""]), content_type="text/plain; charset=utf-8")


def _page(request: HttpRequest, found: Shown[CuratedList], rules: SiteRules) -> PublicBody:
    curated, count = found.item, tally_of(found.there, found.item.id).count
    page = numbered_page(found.there, curated.id, count, page_number(request))
    description = _rendered(curated.description)
    context = {
        "curated": curated,
        "page": page.as_seen(found),
        "description": description,
        "summary": _summary(description) or _byline(found, count),
        "curator": _curator(found),
        "count": count,
        "likes": mark_counts(None, [curated.id])[curated.id][LIKE],
        "is_indexed": rules.is_open_to_search_engines,
        "uses_tmdb": any(row.item.poster_path or row.item.tmdb_id for row in page.rows),
        "full_url": partial(full_url, request),
        "public_poster": _poster,
    }
    html = render_html("lists/public.html", context)
    return PublicBody(html.encode(), "text/html; charset=utf-8")


def _poster(item: ListItem) -> Markup:
    name = item.poster_path[1:] if client.is_on() else ""
    url = name and url_of("lists:public-poster", item.list_id, _seal(item.list_id, name), name)
    return poster(item.title, item.year, url)


def _seal(list_id: str, name: str) -> str:
    return salted_hmac("list poster", f"{list_id}/{name}", algorithm="sha256").hexdigest()[:16]


def _curator(found: Shown[CuratedList]) -> str:
    """Any editor can publish a shared space's list, so it goes under no member's name."""
    return "" if found.there.partition.is_shared else found.owner.username


def _byline(found: Shown[CuratedList], count: int) -> str:
    curator = _curator(found)
    return f"A list of {count:,} title{pluralize(count)}{curator and ' by '}{curator}"


@lru_cache(maxsize=8)
def _rendered(description: str) -> SafeString:
    """A tangled text is slow to render, and a visitor can ask for page after page."""
    return render_markdown(description)


def _summary(description: SafeString) -> str:
    return Truncator(" ".join(unescape(strip_tags(description[:4000])).split())).chars(200)
