import re
from io import BytesIO
from urllib.robotparser import RobotFileParser

import pytest
from defusedxml import ElementTree
from django.core.handlers.base import BaseHandler
from django.test import Client
from PIL import Image

from lists_app.actions import add_items
from lists_app.posters import poster
from nexus_site.core.connection import using_table
from nexus_site.features.community import moderation
from nexus_site.features.community.site_rules import SiteRules, store_site_rules
from nexus_site.lib.markdown.public_text import public_text
from tests.lists_app.helpers import OneList
from tests.support.app import on_both_back_ends
from tests.support.sharing import give_role
from tests.support.tables import CountingTable
from tests.support.tmdb import tmdb  # noqa: F401 (a fixture)
from tests.support.users import signed_in

ATOM = {"": "http://www.w3.org/2005/Atom"}


@pytest.fixture
def films(viewer):
    films = OneList(viewer, title="Rain <b>", visibility="PUBLIC", description="Wet *films*")
    films.add("Tide & <i>", year=1998, curatorNote="Go <early>", rating=4.5)
    return films


def hide(films):
    about = {name: "" for name, it in moderation.Reported.model_fields.items() if it.is_required()}
    moderation.hide("admin", moderation.Reported(**about | {"id": films.id, "type": "LIST"}))


def test_a_visitor_gets_the_list_as_text_with_a_card_and_a_feed(films):
    page = Client().get(films.url)

    assert not page.cookies
    for part in ("Rain &lt;b&gt;", "<em>films</em>", "Tide &amp; &lt;i&gt;", "Go &lt;early&gt;"):
        assert part in page.text
    assert "4.5" not in page.text.partition("</header>")[2]
    assert "<script" not in page.text
    card = Client().get(re.search(r'og:image" content="(http://.*?)"', page.text)[1])
    assert (card["Content-Type"], Image.open(BytesIO(card.content)).size) == (
        "image/png",
        (1200, 630),
    )


def test_the_feed_is_atom_with_the_latest_addition_first(films):
    films.add("千と千尋\uffff")

    feed = ElementTree.fromstring(Client().get(f"{films.url}feed.atom").content)

    assert [feed.findtext(it, None, ATOM) for it in ("title", "author/name")] == [
        "Rain <b>",
        "owner",
    ]
    new, old = feed.findall("entry", ATOM)
    assert new.findtext("title", None, ATOM) == "千と千尋"
    assert old.findtext("summary", None, ATOM) == "<p>Go &lt;early&gt;</p>"
    assert all(it.findtext(name, None, ATOM) for it in (feed, new) for name in ("id", "updated"))
    assert Client().get(f"{films.url}card.png").status_code == 200


def test_nothing_private_reaches_an_outsider_by_any_way(viewer, stranger, api):
    note = api.ok("POST", "notes", {"title": "SECRET plan", "body": "SECRET"})
    description = (
        f"See [[SECRET plan]], [[SECRET plan^note:{note['id']}|my notes]], "
        f"![SECRET.png](/files/abc/content) and [SECRET](/notes/{note['id']}/). Shown."
    )
    links = [{"type": "NOTE", "id": note["id"]}]
    films = OneList(viewer, "A", visibility="PUBLIC", description=description, links=links)
    other, reader = films.seen_by(stranger).api, signed_in(stranger)

    texts = [
        *(Client().get(films.url + end).text for end in ("", "feed.atom")),
        reader.get(films.url).text,
        *(other.send("GET", path).text for path in (films.path, "discover/lists")),
        other.send("POST", f"{films.path}/copies").text,
    ]

    for text in texts:
        assert "my notes" in text
        assert "SECRET" not in text
        assert note["id"] not in text
    assert other.ok("GET", "discover/lists?q=secret")["items"] == []


def test_a_curators_note_is_the_same_to_every_outsider(viewer, stranger):
    films = OneList(viewer, visibility="PUBLIC")
    films.add("A", curatorNote="Go early [[SECRET plan]]")
    other, reader = films.seen_by(stranger), signed_in(stranger)
    copy = OneList(stranger, id_=other.api.ok("POST", f"{films.path}/copies")["id"])

    texts = [
        *(Client().get(films.url + end).text for end in ("", "feed.atom")),
        *(reader.get(url).text for url in (films.url, f"{films.url}pick/", films.item_url("A"))),
        reader.get(f"{films.url}export.csv").getvalue().decode(),
        *map(str, (other.items(), other.get("A"), other.edit("A", rating=3), copy.items())),
    ]

    assert [("Go early" in text, "SECRET" in text) for text in texts] == [(True, False)] * 10
    assert "SECRET" in films.get("A")["curatorNote"]


def test_links_to_other_sites_stay():
    text = "[a](https://example.org/a) [b](//example.org/) `x[1]`"

    assert public_text(text) == text


def test_a_shared_spaces_list_names_no_member_and_no_space(home):
    films = OneList(home.editor, "A", visibility="PUBLIC", spaceId=home.id)

    for end in ("", "feed.atom"):
        answer = Client().get(films.url + end)
        assert answer.status_code == 200
        assert not re.search(f"editor|owner|reader|Home|{home.id}", answer.text)


@pytest.mark.parametrize(
    "close",
    [
        lambda films: films.api.ok("PATCH", films.path, {"visibility": "PRIVATE"}),
        lambda films: films.api.ok("PATCH", films.path, {"visibility": "SITE"}),
        lambda films: films.api.ok("DELETE", films.path),
        lambda films: store_site_rules(SiteRules(has_public_pages=False)),
        hide,
    ],
)
def test_closing_holds_at_once_for_all_that_was_cached(viewer, films, tmdb, close):  # noqa: F811
    viewer.refresh()
    add_items(viewer, films.id, [{"title": "B", "poster_path": "/tide.jpg"}])
    picture = re.search(r'<img src="(/lists/.*?)"', Client().get(films.url).text)[1]
    paths = [films.url, f"{films.url}feed.atom", f"{films.url}card.png", picture]
    answers = [Client().get(path) for path in paths]
    assert {(it.status_code, it["Cache-Control"]) for it in answers} == {(200, "private, no-cache")}
    assert Client().get(picture.replace("tide", "nights")).status_code == 404

    def again():
        tags = ({"If-None-Match": each["ETag"]} for each in answers)
        return [
            Client().get(*it[:1], headers=it[1]).status_code for it in zip(paths, tags, strict=True)
        ]

    assert again() == [304] * 4
    close(films)
    assert again() == [302, 404, 404, 404]


@on_both_back_ends
def test_a_repeat_costs_one_read_and_an_edit_or_a_like_shows_at_once(films, stranger, table):
    Client().get(films.url)
    with using_table(counting := CountingTable(table)):
        assert Client().get(f"{films.url}?from=chat").status_code == 200
    assert counting.calls == ["batch_get"]

    films.add("Monsoon")
    assert "Monsoon" in Client().get(films.url).text
    films.seen_by(stranger).api.ok("PUT", f"{films.path}/like")
    assert "1 like" in Client().get(films.url).text


def test_one_visitors_host_header_reaches_no_other(films):
    Client().get(films.url, headers={"Host": "wrong.example"})

    assert "wrong.example" not in Client().get(films.url, headers={"Host": "localhost"}).text


def test_a_long_list_is_paged(viewer, films):
    viewer.refresh()
    add_items(viewer, films.id, [{"title": f"Film {number}."} for number in range(130)])

    pages = [Client().get(films.url, {"page": page}).text for page in (1, 2, 3, 999, "x")]

    numbers = [re.findall(r'data-title="Film (\d+)', text) for text in pages]
    assert [int(it) for each in numbers[:3] for it in each] == list(range(130))
    assert numbers[3:] == [numbers[2], numbers[0]]


@pytest.mark.parametrize("is_open", [False, True])
def test_search_engines_are_kept_out_unless_the_admin_lets_them_in(films, is_open):
    Client().get(films.url)
    if is_open:
        store_site_rules(SiteRules(is_open_to_search_engines=True))

    page, robots = Client().get(films.url), RobotFileParser()
    robots.parse(Client().get("/robots.txt").text.splitlines())

    assert ("noindex" in page.text, "noindex" in page["X-Robots-Tag"]) == (not is_open,) * 2
    assert robots.can_fetch("Googlebot", films.url) is is_open
    assert robots.can_fetch("Twitterbot", films.url)
    assert not robots.can_fetch("Googlebot", "/people/owner/")


def test_a_drawn_poster_keeps_its_title_as_text_and_fits_its_type_to_it():
    assert '"><b>' not in poster('"><b>')
    sizes = [
        re.search(r'data-size="(\w+)', poster(it))[1]
        for it in ("Up", "千と千尋の神隠しの物語", "x" * 30)
    ]
    assert sizes == ["large", "medium", "tiny"]


def test_a_kept_page_is_sent_as_it_first_was_without_being_routed(films, client, monkeypatch):
    first = Client().get(films.url)
    with monkeypatch.context() as patch:
        patch.delattr(BaseHandler, "resolve_request")
        again = Client().get(f"{films.url}?utm_source=chat")

    assert again.content == first.content
    assert {**again.headers, "X-Request-ID": ""} == {**first.headers, "X-Request-ID": ""}
    assert again.wsgi_request.activity.name == "/lists/<slug:list_id>/"
    assert "<script" in client.get(films.url).text
    assert Client().post(films.url).status_code == 405
    assert "HX-Redirect" in Client().get(films.url, headers={"HX-Request": "true"})


def test_a_kept_page_is_not_sent_to_a_host_that_is_not_allowed(films, settings):
    settings.NEXUS_URL, settings.ALLOWED_HOSTS = "http://testserver", ["testserver"]

    assert Client().get(films.url).status_code == 200
    assert Client().get(films.url, headers={"Host": "other.example"}).status_code == 400


def test_a_list_that_stays_in_a_space_loses_the_name_of_a_curator_who_leaves(home, stranger):
    films = OneList(home.editor, "A", title="Rain", visibility="SITE", spaceId=home.id)
    reader = signed_in(stranger)
    assert "Rain" in reader.get("/people/editor/").text
    assert "/people/editor/" in reader.get(films.url).text

    give_role(home.owner.refreshed(), home.id, home.editor.refreshed(), None)

    assert "Rain" not in reader.get("/people/editor/").text
    for page in (reader.get(films.url).text, reader.get("/discover/").text):
        assert "Rain" in page
        assert "/people/editor/" not in page
