import re

import pytest

from nexus_site.workspace.search import views
from notes_app.actions import create_note
from tests.support.users import signed_in


def shown(account, path, **query):
    return signed_in(account).get(path, query, headers={"HX-Request": "true"}).text


def first_choice(account, text, **query):
    return re.search(r'role="option"[^>]*', shown(account, "/palette/", q=text, **query))[0]


@pytest.mark.parametrize("path", ["/search/", "/palette/"])
def test_markup_in_items_and_queries_stays_text(account, path):
    markup = "<img src=x onerror=boom>"
    create_note(account, title=markup, body=markup, tags=[markup])

    html = shown(account, path, q="<img")

    assert "&lt;<mark>img</mark> src=x" in html
    assert "<img" not in html


def test_the_page_has_empty_states_and_pages(account, monkeypatch):
    monkeypatch.setattr(views, "PAGE_SIZE", 1)
    create_note(account, title="Plan")
    create_note(account, title="Plan B")

    assert "Search everything" in shown(account, "/search/")
    assert "Nothing found" in shown(account, "/search/", q="zebra", page="x")
    assert "at most 500" in shown(account, "/search/", q="z" * 501)
    assert "results for “plan”" in shown(account, "/search/", q="plam")
    assert "page=2" in shown(account, "/search/", q="plan")
    assert "</mark> B" in shown(account, "/search/", q="plan", page=2)


def test_the_first_choice_is_what_the_text_most_likely_means(account):
    note = create_note(account, title="Lunch spots")

    assert note.id in first_choice(account, "")
    assert note.id in first_choice(account, "lunch")
    assert 'data-type="NOTE"' in first_choice(account, "lunch", type="NOTE")
    assert 'data-type="EVENT"' in first_choice(account, "Lunch tomorrow 1pm")
    assert "data-create" in first_choice(account, "Buy stamps")
    assert "/calendar/day/2027-03-03/" in first_choice(account, "go to 3 March 2027")
    assert '"/tasks/"' in first_choice(account, "board")
    assert "/notes/new/" in first_choice(account, "> new no")


def test_enter_adds_what_is_only_spelt_like_another_item(account):
    milk = create_note(account, title="Buy milk")

    for text in ("Buy silk", "silk"):
        assert "data-create" in first_choice(account, text)
        assert milk.id in shown(account, "/palette/", q=text)
    assert milk.id in first_choice(account, "mlik")
