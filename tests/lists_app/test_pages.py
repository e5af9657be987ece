"""A list's pages."""

import re

import pytest
from django.urls import reverse

from tests.lists_app.helpers import OneList
from tests.support.users import signed_in


def names(response):
    return re.findall(r'class="title__name[^>]*>([^<]*)<', response.text)


@pytest.fixture
def films(viewer):
    films = OneList(viewer, visibility="SITE", description="Dark **rooms**", isRanked=True)
    films.add("Alien", minutes=117, genres=["Horror"], isDone=True, rating=4.5)
    films.add("Heat", minutes=170, genres=["Crime"], curatorNote="<b>Loud</b>")
    films.add("Rope", minutes=80, genres=["crime"])
    films.add("Dark", kind="SHOW", seasons=[2, 1])
    return films


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("as=rows&page=x", "Alien Heat Rope Dark"),
        ("unseen=1", "Heat Rope Dark"),
        ("minutes=120", "Alien Rope"),
        ("genre=CRIME", "Heat Rope"),
        ("unseen=1&minutes=120&genre=Crime&page=7", "Rope"),
        ("genre=Western", ""),
    ],
)
def test_filters(client, films, query, expected):
    assert names(client.get(f"{films.url}?{query}")) == expected.split()


def test_my_progress_follows_both_the_list_and_me(client, films):
    def progress():
        return re.search(r"seen <b>(\d+)</b> of (\d+)", client.get(films.url).text).groups()

    assert progress() == progress() == ("1", "4")
    client.post(f"{films.item_url('Heat')}rating/", {"rating": "3"})
    assert progress() == ("2", "4")
    client.post(f"{films.item_url('Alien')}remove/")
    assert progress() == ("1", "3")


def test_an_outsider_sees_the_list_with_their_own_progress_and_no_controls(stranger, films):
    theirs = signed_in(stranger)
    theirs.post(f"{films.item_url('Rope')}watched/", {"is_done": 1})

    page, panel = theirs.get(films.url), theirs.get(films.item_url("Alien"))

    assert names(theirs.get(f"{films.url}?unseen=1")) == ["Alien", "Heat", "Dark"]
    assert "&lt;b&gt;Loud" in page.text
    for words in (
        "4.5 of 5",
        "rating:4.5",
        f"{films.url}add/",
        "/edit/",
        "/move/",
        'data-count="4"',
    ):
        assert words not in page.text + panel.text


def test_a_pick_is_unseen_and_passes_the_filters(client, films):
    for _ in range(5):
        assert ">Rope</h3>" in client.get(f"{films.url}pick/?minutes=120").text
    assert ">Heat</h3>" in client.get(f"{films.url}pick/?genre=crime&not={films.ids['Rope']}").text
    assert "No unseen title" in client.get(f"{films.url}pick/?genre=Horror").text


def test_quick_adding_reads_a_year_in_brackets(client, films):
    for title in ("Blade Runner 2049", "1917 (2019)"):
        client.post(f"{films.url}add/", {"title": title})

    added = [(it["title"], it["year"]) for it in films.items()[4:]]
    assert added == [("Blade Runner 2049", None), ("1917", 2019)]


def test_a_second_tap_on_the_same_episode_skips_none(client, films):
    for _ in range(2):
        client.post(
            f"{films.item_url('Dark')}episode/", {"is_watched": 1, "season": 1, "number": 2}
        )

    assert films.get("Dark")["nextEpisode"] == {"season": 2, "number": 1}


def test_the_index_has_cards_or_says_how_to_begin(client, stranger, films):
    assert client.get("/lists/").text.count('class="poster"') == 4
    assert "Start a list" in signed_in(stranger).get("/lists/").text


def test_adding_a_title_a_second_time_says_so(viewer):
    films, _, browser = OneList(viewer), OneList(viewer, "Rope"), signed_in(viewer)

    def is_told(title):
        address = reverse("lists:add", args=[films.id])
        response = browser.post(address, {"title": title}, headers={"HX-Request": "true"})
        return "in this list already" in response["HX-Trigger"]

    typed = ["Rope", "Dune (1984)", "Dune (2021)", "dune (1984)"]
    assert [is_told(title) for title in typed] == [False, False, False, True]


def test_a_reader_who_follows_a_link_to_the_details_gets_the_list(viewer, stranger):
    shown, private = OneList(viewer, "Rope", visibility="SITE"), OneList(viewer)
    reader = signed_in(stranger)

    assert names(reader.get(f"{shown.url}details/", follow=True)) == ["Rope"]
    assert reader.get(f"{private.url}details/").status_code == 404
