import re

import pytest

from nexus_site.features.search import views
from notes_app.actions import create_note
from tests.support.users import signed_in


def shown(viewer, path, **query):
    return signed_in(viewer).get(path, query, headers={"HX-Request": "true"}).text


def first_choice(viewer, text, **query):
    return re.search(r'role="option"[^>]*', shown(viewer, "/palette/", q=text, **query))[0]


@pytest.mark.parametrize("path", ["/search/", "/palette/"])
def test_markup_in_items_and_queries_stays_text(viewer, path):
    markup = "<img src=x onerror=boom>"
    create_note(viewer, title=markup, body=markup, tags=[markup])

    html = shown(viewer, path, q="<img")

    assert "&lt;<mark>img</mark> src=x" in html
    assert "<img" not in html


def test_the_page_has_empty_states_and_pages(viewer, monkeypatch):
    monkeypatch.setattr(views, "PAGE_SIZE", 1)
    create_note(viewer, title="Plan")
    create_note(viewer, title="Plan B")

    assert "Search everything" in shown(viewer, "/search/")
    assert "Nothing found" in shown(viewer, "/search/", q="zebra", page="x")
    assert "at most 500" in shown(viewer, "/search/", q="z" * 501)
    assert "results for “plan”" in shown(viewer, "/search/", q="plam")
    assert "page=2" in shown(viewer, "/search/", q="plan")
    assert "</mark> B" in shown(viewer, "/search/", q="plan", page=2)


def test_the_first_choice_is_what_the_text_most_likely_means(viewer):
    note = create_note(viewer, title="Lunch spots")

    assert note.id in first_choice(viewer, "")
    assert note.id in first_choice(viewer, "lunch")
    assert 'data-type="NOTE"' in first_choice(viewer, "lunch", type="NOTE")
    assert 'data-type="EVENT"' in first_choice(viewer, "Lunch tomorrow 1pm")
    assert "data-create" in first_choice(viewer, "Buy stamps")
    assert "/calendar/day/2027-03-03/" in first_choice(viewer, "go to 3 March 2027")
    assert '"/tasks/"' in first_choice(viewer, "board")
    assert "/notes/new/" in first_choice(viewer, "> new no")


def test_enter_adds_what_is_only_spelt_like_another_item(viewer):
    milk = create_note(viewer, title="Buy milk")

    for text in ("Buy silk", "silk"):
        assert "data-create" in first_choice(viewer, text)
        assert milk.id in shown(viewer, "/palette/", q=text)
    assert milk.id in first_choice(viewer, "mlik")
