"""Links as they are stored: whose they may be, series, and more than a transaction holds."""

from io import BytesIO

import pytest

from nexus_site.core.linkable import MAX_LINKS
from nexus_site.core.reference import Target
from nexus_site.core.timers import Timer
from nexus_site.core.use_case import in_chunks
from nexus_site.features.imports.actions import start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.features.links.actions import add_link
from nexus_site.features.links.index import stored_ends
from nexus_site.features.links.reading import links_to
from nexus_site.store import Key, Query
from notes_app.actions import create_note, delete_note, edit_note
from notes_app.note import Note
from tests.support.app import Api, on_both_back_ends, run_worker


def target(note):
    return Target(type="NOTE", id=note.id)


def many_notes(viewer, count, **fields):
    made = [Note(title=f"N{number}", **fields) for number in range(count)]
    in_chunks(viewer, made, lambda work, note: work.save(note))
    return made


def all_pages(api, path):
    found, cursor = [], ""
    while cursor is not None:
        page = api.ok("GET", f"{path}?limit=200&cursor={cursor}")
        found, cursor = found + [item["id"] for item in page["items"]], page["next"]
    return found


def test_nobody_links_to_the_items_of_another(api, items, stranger):
    theirs = Api(stranger).ok("POST", "notes", {"title": "Secret"})
    refused = api.send("POST", "notes", {"links": [theirs]})
    assert refused.status_code == api.send("POST", "notes", {"color": "?"}).status_code
    source = items.note("Source", f"[[Secret]] [[x^note:{theirs['id']}]]")
    assert [mention["target"] for mention in source["mentions"]] == [None]
    assert items.linked(source) == []


def test_a_client_can_send_back_a_link_whose_target_is_gone(api, items):
    gone = items.note("Gone")
    source = items.note("Source", links=[gone, gone])
    api.ok("DELETE", f"notes/{gone['id']}")
    assert len(source["links"]) == 1
    assert items.edit(source, **source)["version"] == 1


def test_too_many_links_are_refused(api):
    body = " ".join(f"[[{number}]]" for number in range(MAX_LINKS + 1))
    assert b"at most 1,000" in api.send("POST", "notes", {"body": body}).content


def test_the_panel_removes_a_picked_link(items, client):
    other = items.note("Other")
    source = items.note("Source", links=[other])
    url = f"/unlink/NOTE/{source['id']}/?type=NOTE&id={other['id']}"
    assert url.replace("&", "&amp;") in client.get(f"/notes/{source['id']}/").content.decode()
    client.post(url)
    assert items.linked(source) == []


def test_links_to_a_series_and_an_occurrence_survive_two_splits(api, items):
    first = items.weekly("Meeting")
    items.note("Series", links=[first])
    minutes = items.note("Minutes", links=[first | {"recurrenceId": "2027-03-22T09:00:00Z"}])
    last = first
    for day in ("08", "15"):
        path = f"events/{last['id']}/future?from=2027-03-{day}T09:00:00Z"
        last = api.ok("PATCH", path, {"title": f"From {day}"})
    assert items.linked(minutes) == ["From 15"]
    assert items.backlinks(first) == ["Series"]
    assert items.backlinks(last, "recurrenceId=2027-03-22T09:00:00Z") == ["Series", "Minutes"]
    assert items.backlinks(last, "recurrenceId=2027-03-15T09:00:00Z") == ["Series"]


def test_a_changed_occurrence_keeps_the_links_of_its_series_and_is_listed_once(api, items):
    plan = items.note("Plan")
    series = items.weekly("Meeting", description="[[Plan]]")
    items.edit(plan, title="Renamed")
    path = f"events/{series['id']}/instances/2027-03-08T09:00:00Z"
    assert items.linked(api.ok("PATCH", path, {"location": "Here"})) == ["Renamed"]
    assert items.backlinks(plan) == ["Meeting"]


def test_importing_again_keeps_links(viewer, api, items):
    def bring_in(title, sequence):
        event = f"UID:a\nDTSTART:20270322\nSUMMARY:{title}\nSEQUENCE:{sequence}"
        file = f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n"
        viewer.refresh()
        start_import(viewer, Upload("a.ics", BytesIO(file.encode())))
        run_worker()
        return api.ok("GET", "events")["items"][0]

    plan, event = items.note("Plan"), bring_in("First", 0)
    add_link(viewer, Target(type="EVENT", id=event["id"]), Target.model_validate(plan))
    bring_in("Second", 1)
    assert items.backlinks(plan) == ["Second"]


def test_500_links_each_way_are_complete(viewer, api):
    hub = create_note(viewer, title="Hub")
    others = many_notes(viewer, 500, links=(target(hub),))
    edit_note(viewer, hub.id, body=" ".join(f"[[{note.title}]]" for note in others))
    ids = sorted(note.id for note in others)
    assert all_pages(api, f"linked/NOTE/{hub.id}") == ids
    assert all_pages(api, f"backlinks/NOTE/{hub.id}") == ids
    assert stored_ends(viewer, target(hub)) == {f"NOTE#{id_}" for id_ in ids}
    delete_note(viewer, hub.id)
    assert stored_ends(viewer, target(hub)) == set()


def test_the_worker_files_the_links_that_a_crash_under_format_1_left(viewer, table):
    others = many_notes(viewer, 120)
    hub = create_note(viewer, title="Hub")
    edit_note(viewer, hub.id, links=[target(note) for note in others])
    for link in table.query_all(Query.prefix(viewer.partition.key, "LINK#")):
        table.delete(Key.of(link))
    about = {"subject_type": "LINKS", "subject_id": f"NOTE#{hub.id}"}
    table.put(Timer(due_at=viewer.now, partition_id=viewer.user_id, **about).item())
    assert stored_ends(viewer, target(hub)) == set()
    run_worker()
    assert len(stored_ends(viewer, target(hub))) == 120


@on_both_back_ends
def test_a_backlink_shows_while_the_index_lags(viewer, table, monkeypatch):
    plan = create_note(viewer, title="Plan")
    create_note(viewer, title="Source", body="[[Plan]]")
    assert [each.title for each in links_to(viewer, "NOTE", plan.id)] == ["Source"]
    query_all = table.query_all
    monkeypatch.setattr(type(table), "indexes_lag", True)
    monkeypatch.setattr(table, "query_all", lambda q: iter(()) if q.index else query_all(q))
    assert [each.title for each in links_to(viewer, "NOTE", plan.id)] == ["Source"]


def test_an_item_without_links_reads_nothing_to_be_made(viewer, table, monkeypatch):
    create_note(viewer, body="[[Awaited]]")
    for read in ("get", "batch_get", "query_all"):
        monkeypatch.setattr(table, read, lambda *_: pytest.fail("It read the table."))
    assert create_note(viewer, title="Awaited").version == 1
