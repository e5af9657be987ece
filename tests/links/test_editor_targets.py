"""What the Markdown editor is told about the links in its text."""

import json

from tests.support.users import signed_in


def titles(viewer, links, known=()):
    sent = {"link": links, "known": json.dumps(known)}
    targets = signed_in(viewer).post("/links/targets/", sent).json()["targets"]
    return [target and target["title"] for target in targets]


def test_each_link_leads_where_it_will_in_the_text_and_only_to_its_users_items(
    viewer, stranger, api
):
    renamed, _ = (api.ok("POST", "notes", {"title": title})["id"] for title in ("New", "A & B"))
    links = ["a & b|words", f"Any^note:{renamed}", "Old", "Nothing", "Any^nokind:1"]
    known = [("old", {"type": "NOTE", "id": renamed})]

    assert titles(viewer, links, known) == ["A & B", "New", "New", None, None]
    assert titles(stranger, links, known) == [None] * 5


def test_too_many_links_or_damaged_ones_are_refused(viewer):
    for sent in ({"link": ["a"] * 51}, {"known": "{"}, {"known": "[1]"}):
        assert 400 <= signed_in(viewer).post("/links/targets/", sent).status_code < 500
