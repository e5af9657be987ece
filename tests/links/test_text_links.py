"""[[Title]] in Markdown: what it means, and how it is shown."""

from datetime import timedelta

import pytest
import time_machine

from nexus_site.core.log import priors_of, revision_of
from nexus_site.core.reference import Target
from nexus_site.core.targets import reference_to
from nexus_site.features.history.versions import restore_version
from nexus_site.features.links.syntax import link_text
from nexus_site.features.undo.actions import undo
from nexus_site.lib.markdown import checklist_items
from notes_app.actions import make_task
from notes_app.repository import notes


def page_of(client, note):
    response = client.get(f"/notes/{note['id']}/", headers={"HX-Request": "true"})
    assert response.status_code == 200
    return response.content.decode()


@pytest.mark.parametrize(
    ("path", "field", "others"),
    [
        ("notes", "body", {}),
        ("tasks", "description", {}),
        ("reminders", "note", {"triggerUtc": "2040-01-01T09:00:00Z"}),
        ("events", "description", {"startUtc": "2040-01-01T09:00:00Z"}),
    ],
)
def test_every_kind_links_by_text_and_by_list(api, items, client, path, field, others):
    plan, other = items.note("Launch plan"), items.note("Other")
    fields = {"title": "Source", field: "See [[launch  PLAN]].", "links": [other]}
    source = api.ok("POST", path, fields | others)
    assert items.linked(source) == ["Launch plan", "Other"]
    assert items.backlinks(plan) == items.backlinks(other) == ["Source"]
    panel = client.get(f"/{path}/{source['id']}/", headers={"HX-Request": "true"})
    assert "link-pill" in panel.content.decode()
    items.edit(source, **{field: "", "links": []})
    assert items.backlinks(plan) == items.backlinks(other) == []


def test_a_link_follows_a_rename_through_later_edits(items, client):
    target, source = items.note("Old"), items.note("Source", "See [[Old]]")
    items.edit(target, title="New")
    items.note("Old")
    items.edit(source, body="Do see [[Old]]")
    assert items.linked(source) == ["New"]
    assert '<span class="truncate">New</span>' in page_of(client, source)


@pytest.mark.parametrize("text", ["`[[A]]`", "```\n[[A]]\n```", "    [[A]]", r"\[[A]]", "[[ ]]"])
def test_brackets_in_code_are_not_links(items, text):
    items.note("A")
    assert items.note("Source", text)["mentions"] == []


@pytest.mark.parametrize(
    "text",
    ["- [ ] [[R&D *x*]]", "# [[R&D *x*|y]]", "a|b\n-|-\n[[R&D *x*\\|y]]|c", "**[[R&D *x*]]**"],
)
def test_links_work_inside_other_markdown(items, text):
    items.note("R&D *x*")
    assert items.linked(items.note("Source", text)) == ["R&D *x*"]


def test_link_text_tells_twins_apart_whatever_their_title(viewer, items):
    title = "a]] | `b` \\ ^c"
    first, second = items.note(title), items.note(title)
    text = link_text(reference_to(viewer, Target.model_validate(second)))
    items.note("Source", text)
    assert (items.backlinks(first), items.backlinks(second)) == ([], ["Source"])


def test_a_deleted_target_is_plain_text_until_it_is_restored(viewer, api, items, client):
    target, source = items.note("Plan"), items.note("Source", "See [[Plan]]")
    api.ok("DELETE", f"notes/{target['id']}")
    viewer.refresh()
    deletion = viewer.revision.number
    items.edit(source, body="Do see [[Plan]]")
    assert "Do see Plan" in page_of(client, source)
    viewer.refresh()
    undo(viewer, deletion)
    assert (items.linked(source), items.backlinks(target)) == (["Plan"], ["Source"])


def test_a_missing_title_offers_a_note_and_resolves_when_it_appears(items, client):
    source = items.note("Source", "[[Big idea]]")
    url = "/awaited-note/?title=Big%20idea"
    assert url in page_of(client, source)
    assert client.post(url)["Location"] == client.post(url)["Location"]
    (target,) = items.api.ok("GET", f"linked/NOTE/{source['id']}")["items"]
    assert (items.linked(source), items.backlinks(target)) == (["Big idea"], ["Source"])
    items.edit(target, title="Bigger")
    assert (items.linked(source), items.backlinks(target)) == (["Bigger"], ["Source"])
    assert items.linked(items.note("Later", "[[Big idea]]")) == []
    assert items.backlinks(items.note("Big idea")) == ["Later"]
    assert items.edit(source, body="[[Big idea]]!")["mentions"][0]["target"]["id"] == target["id"]


def test_linked_from_shows_the_sentence(items, client):
    target = items.note("Plan")
    items.note("Source", "Not this. Read **the** [[Plan]] today. Nor this.")
    assert "<p>Read the <b>Plan</b> today.</p>" in page_of(client, target)


def test_titles_and_forged_marks_stay_text(items, client):
    title = '<img src=x onerror="y">'
    target = items.note(title, title)
    forged = """[a](http://a.example '<cite class="link">&#91;&#91;z&#93;&#93;</cite>')"""
    source = items.note("Source", f"{title} [[{title}]] [[a|{title}]] {forged}")
    assert len(source["mentions"]) == 2
    assert "<img" not in page_of(client, source) + page_of(client, target)


@pytest.fixture
def source(items):
    """It says [[Old]], whose target is now called New. Another item has become Old."""
    target, source = items.note("Old"), items.note("Source", "- [ ] See [[Old]]")
    items.edit(target, title="New")
    items.note("Old")
    return source


def restore_oldest(viewer, note):
    viewer.refresh()
    *_, oldest = priors_of(viewer, note["id"])
    restore_version(viewer, notes.get(viewer, note["id"]), revision_of(oldest), None)


def later(viewer, **delay):
    return time_machine.travel(viewer.now + timedelta(**delay))


def test_a_restored_version_links_where_it_did(viewer, items, source):
    items.edit(source, body="Nothing")
    with later(viewer, days=3):
        assert items.linked(items.edit(source, body="Another [[Old]]")) == ["Old"]
        restore_oldest(viewer, source)
        assert items.linked(source) == ["New"]


def test_a_restored_link_that_waited_for_its_title_keeps_the_item_it_found(viewer, items):
    source = items.note("Source", "[[Old]]")
    target = items.note("Old")
    for body in ("[[Old]]!", "Nothing"):
        items.edit(source, body=body)
    items.edit(target, title="New")
    items.note("Old")
    with later(viewer, days=3):
        restore_oldest(viewer, source)
        assert items.linked(source) == ["New"]


def test_a_link_that_is_broken_and_mended_around_a_save_stays(items, source):
    for _ in range(2):
        assert items.linked(items.edit(source, body="See [[Old]")) == []
        assert items.linked(items.edit(source, body="See [[Old]]")) == ["New"]


def test_a_cut_link_is_pasted_into_any_item_but_only_for_a_while(viewer, api, items, source):
    items.edit(source, body="")
    task = api.ok("POST", "tasks", {"title": "Task", "description": "See [[Old]]"})
    assert items.linked(task) == items.linked(items.note("Other", "[[old]]")) == ["New"]
    with later(viewer, hours=2):
        assert items.linked(items.note("Typed afresh", "[[Old]]")) == ["Old"]
        assert items.linked(items.edit(source, body="[[Old]]")) == ["New"]


def test_a_link_that_is_cut_before_the_rename_follows_it(items):
    source = items.note("Source", "[[Old]]")
    target = items.note("Old")
    items.edit(source, body="")
    items.edit(target, title="New")
    assert items.linked(items.note("Other", "[[Old]]")) == ["New"]


def test_each_text_gets_back_its_own_link(items, source):
    other = items.note("Other", "[[Old]]")
    for body in ("", "[[Old]]"):
        items.edit(source, body=body)
        items.edit(other, body=body)
    assert (items.linked(source), items.linked(other)) == (["New"], ["Old"])


def test_a_link_to_a_deleted_item_can_be_written_again_for_a_new_one(api, items):
    gone, source = items.note("Plan"), items.note("Source", "[[Plan]]")
    api.ok("DELETE", f"notes/{gone['id']}")
    new = items.note("Plan")
    for body in ("", "[[Plan]]"):
        items.edit(source, body=body)
    assert items.backlinks(new) == ["Source"]


def test_a_suggestion_names_the_new_holder_exactly_while_the_old_could_return(
    items, client, source
):
    items.edit(source, body="")
    assert 'data-text="[[Old^note:' in client.get("/links/suggest/?q=old").text


def test_a_task_that_is_made_from_a_line_keeps_its_links(viewer, api, items, source):
    viewer.refresh()
    make_task(viewer, source["id"], checklist_items(source["body"])[0].key)
    assert items.linked(api.ok("GET", "tasks")["items"][0]) == ["New", "Source"]


@pytest.mark.parametrize("title", ["[Draft] Shed plan", "Plan [v2]", "A [b] c [d] e", "[a] [b]"])
def test_a_title_may_hold_brackets(items, title):
    items.note(title)
    assert items.linked(items.note("Source", f"See [[{title}]] [here](https://a.example)")) == [
        title
    ]


def test_a_link_may_stand_in_brackets(items):
    items.note("Plan")
    assert items.linked(items.note("Source", "[[[Plan]]] and [see [[Plan]]]")) == ["Plan"]
