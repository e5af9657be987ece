"""Labels and tags are the same whatever their case."""

import json

import pytest
from django.urls import reverse

from nexus_site.core.connection import table
from tasks_app.tasks.actions import create_task
from tests.support.users import signed_in

MONDAY = "2027-03-22"


def test_an_item_holds_a_label_once(api):
    made = api.ok("POST", "tasks", {"title": "A", "labels": ["web", "Web", "WEB", "É", "é", "e"]})

    assert sorted(map(str.casefold, made["labels"])) == ["e", "web", "é"]


def test_also_one_that_was_stored_with_both_spellings(api, viewer):
    key = viewer.key(f"TASK#{create_task(viewer, title='A').id}")
    table().put(table().get(key) | {"labels": {"Web", "web"}})

    assert [each["labels"] for each in api.ok("GET", "tasks?label=WEB")["items"]] == [["Web"]]


@pytest.mark.parametrize(
    ("kind", "field"), [("tasks", "label"), ("notes", "tag"), ("events", "tag")]
)
def test_a_list_finds_every_spelling(api, kind, field):
    for name in ("Straße", "STRASSE", "other"):
        api.ok("POST", kind, {"title": name, "startUtc": MONDAY, f"{field}s": [name]})

    found = api.ok("GET", f"{kind}?{field}=strasse")["items"]
    assert sorted(each["title"] for each in found) == ["STRASSE", "Straße"]


def test_the_board_offers_one_choice_for_all_spellings(viewer):
    for name in ("Web", "Web", "web", "other"):
        create_task(viewer, title=f"On {name}", labels=[name])
    client = signed_in(viewer)

    plain, filtered = client.get("/tasks/"), client.get("/tasks/?label=WEB")
    assert [each[:3] for each in plain.context["choices"].labels] == [
        ("other", 1, False),
        ("Web", 3, False),
    ]
    _, web = filtered.context["choices"].labels
    assert (web.name, web.open_tasks, web.is_on, web.url) == ("Web", 3, True, "/tasks/")
    assert [f"On {name}" in filtered.text for name in ("Web", "web", "other")] == [
        True,
        True,
        False,
    ]


def test_notes_offer_one_chip_for_all_spellings(api, viewer):
    for name in ("Web", "Web", "web"):
        api.ok("POST", "notes", {"title": name, "tags": [name]})

    page = signed_in(viewer).get("/notes/?tag=WEB")
    assert page.context["tags"] == [("Web", 3)]
    assert 'aria-current="true">#Web' in page.text


@pytest.mark.parametrize(
    ("change", "message", "labels"),
    [
        ({"remove_labels": "WEB"}, "Changed the labels of 1 task", [[], []]),
        ({"remove_labels": "none"}, "No selected task has that label", [["Web"], []]),
        ({"add_labels": "web"}, "Changed the labels of 1 task", [["Web"], ["web"]]),
        ({"priority": "3"}, "Nothing needed changing", [["Web"], []]),
    ],
)
def test_a_bulk_change_reports_what_it_changed(api, viewer, change, message, labels):
    ids = [create_task(viewer, title="A", labels=each).id for each in (["Web"], [])]
    client = signed_in(viewer, headers={"HX-Request": "true"})

    answer = client.post(reverse("tasks:change"), {"ids": " ".join(ids)} | change)
    toast = json.loads(answer["HX-Trigger"])["nexus:toast"]
    assert (toast["message"], bool(toast["undo"])) == (message, message.startswith("Changed"))
    assert [api.ok("GET", f"tasks/{id_}")["labels"] for id_ in ids] == labels


def test_the_calendar_filters_by_all_spellings(api, viewer):
    for name in ("Web", "web", "other"):
        api.ok("POST", "events", {"title": f"On {name}", "startUtc": MONDAY, "tags": [name]})

    page = signed_in(viewer).get(f"/calendar/week/{MONDAY}/?tag=WEB")
    assert [f"On {name}" in page.text for name in ("Web", "web", "other")] == [True, True, False]
    assert [each.tag for each in page.context["filters"]] == ["other", "WEB"]
