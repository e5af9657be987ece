"""What spaces and projects take to the trash, and bring back from it."""

import pytest

from nexus_site.core.reference import Target
from nexus_site.core.use_case import in_chunks
from nexus_site.features.containers import contents
from nexus_site.features.files.actions import add_file
from nexus_site.features.trash import restoring
from notes_app.actions import create_note
from tests.spaces.support import START, furnish, inside, new, titles, undo_last
from tests.support.app import Api, run_worker
from tests.support.users import signed_in


@pytest.fixture
def home(api):
    return new(api, "spaces", "Home")


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(contents, "MOST_TRASHED_IN_A_REQUEST", 1)
    monkeypatch.setattr(restoring, "MOST_IN_ONE_COMMIT", 1)


def attach(viewer, name, **owners):
    viewer.refresh()
    targets = [Target(type=type_name.upper(), id=id_) for type_name, id_ in owners.items()]
    add_file(viewer, name.encode(), name, attached_to=targets)


def restore(api, title):
    entries = {entry["title"]: entry["id"] for entry in api.ok("GET", "trash?limit=99")["items"]}
    api.ok("POST", f"trash/{entries[title]}/restore")


@pytest.mark.parametrize("contents", ["keep", "move", "trash"])
def test_a_projects_files_go_where_its_tasks_do(viewer, api, contents):
    project, other = new(api, "projects", "Bath"), new(api, "projects", "Roof")
    attach(viewer, "own", project=project, task=new(api, "tasks", "Tile", projectId=project))
    attach(viewer, "shared", project=project, note=new(api, "notes", "Other"))

    api.ok("DELETE", f"projects/{project}?contents={contents}&moveTo={other}")

    both = ["own", "shared"]
    assert titles(api, "files") == (["shared"] if contents == "trash" else both)
    assert titles(api, f"files?attachedTo={other}") == (both if contents == "move" else [])
    undo_last(viewer, api)
    assert titles(api, f"files?attachedTo={project}") == both


@pytest.mark.parametrize("path", ["spaces", "projects"])
def test_contents_cannot_move_to_another_users(api, stranger, path):
    own, theirs = new(api, path, "Mine"), new(Api(stranger), path, "Theirs")

    refusal = api.send("DELETE", f"{path}/{own}?contents=move&moveTo={theirs}")

    assert (refusal.json()["field"], titles(api, path)) == ("moveTo", ["Mine"])


@pytest.mark.parametrize(("most", "status"), [(200, 204), (1, 202)])
def test_a_space_comes_back_with_all_that_went_with_it(
    viewer, api, home, monkeypatch, most, status
):
    monkeypatch.setattr(contents, "MOST_TRASHED_IN_A_REQUEST", most)
    monkeypatch.setattr(restoring, "MOST_IN_ONE_COMMIT", most)
    api.ok("DELETE", f"notes/{new(api, 'notes', 'Deleted before', spaceId=home)}")
    items = furnish(api, home)
    ids = {title: address.partition("/")[2] for title, address in items.items()}
    api.ok("PATCH", items["Own events"], {"rrule": "FREQ=DAILY"})
    api.ok("PATCH", f"{items['Own events']}/instances/{START}", {"title": "Changed"})
    for task in ("Own tasks", "Project step"):
        block = {"taskId": ids[task], "startUtc": START, "endUtc": "2040-03-22T10:00Z"}
        api.ok("POST", "blocks", block)
    attach(viewer, "deed", space=home)
    attach(viewer, "quote", project=ids["Own projects"])

    assert api.send("DELETE", f"spaces/{home}?contents=trash").status_code == status
    run_worker()
    assert titles(api, "search?q=before:2100") == titles(api, "blocks") == []
    restore(api, "Home")
    run_worker()

    assert inside(api, home) == sorted(items)
    assert titles(api, f"files?spaceId={home}") == ["deed", "quote"]
    assert titles(api, "blocks") == ["Own tasks", "Project step"]
    assert titles(api, "occurrences?from=2040-03-22&days=1") == ["Changed"]
    assert titles(api, "trash") == ["Deleted before"]


def test_many_items_share_a_commit_both_ways(viewer, api, home):
    viewer.refresh()
    in_chunks(viewer, range(60), lambda work, n: create_note(work, title=str(n), space_id=home))
    before = viewer.revision.number

    api.ok("DELETE", f"spaces/{home}?contents=trash")
    restore(api, "Home")

    viewer.refresh()
    assert len(titles(api, f"notes?limit=99&spaceId={home}")) == 60
    assert viewer.revision.number - before < 15


def test_a_series_too_large_to_share_a_commit_still_goes_and_returns(api, home):
    series = new(api, "events", "Walk", spaceId=home, rrule="FREQ=YEARLY")
    for year in range(2040, 2095):
        api.ok("PATCH", f"events/{series}/instances/{year}{START[4:]}", {"title": "Run"})
    new(api, "events", "Single", spaceId=home)

    api.ok("DELETE", f"spaces/{home}?contents=trash")
    assert titles(api, "events") == []
    restore(api, "Home")

    assert inside(api, home) == ["Single", "Walk"]
    assert titles(api, "occurrences?from=2094-03-22&days=1") == ["Run"]


@pytest.mark.parametrize("worker_runs", ["before", "during", "after"])
def test_a_large_project_is_restored_whole_whenever_its_job_runs(
    viewer, api, large, monkeypatch, worker_runs
):
    project = new(api, "projects", "Bath")
    for title in "AB":
        new(api, "tasks", title, projectId=project)
    attach(viewer, "quote", project=project)
    assert api.send("DELETE", f"projects/{project}?contents=trash").status_code == 202
    bring_back = restoring._bring_back

    def overtaken(*arguments):
        monkeypatch.setattr(restoring, "_bring_back", bring_back)
        run_worker()
        return bring_back(*arguments)

    if worker_runs == "before":
        run_worker()
        assert titles(api, "tasks") == titles(api, "files") == []
    elif worker_runs == "during":
        monkeypatch.setattr(restoring, "_bring_back", overtaken)
    restore(api, "Bath")
    run_worker()

    assert titles(api, "search?q=project:bath") == ["A", "B", "quote"]


def test_the_page_offers_no_undo_while_a_job_is_at_work(viewer, api, home, large):
    furnish(api, home)

    response = signed_in(viewer).post(
        f"/spaces/{home}/delete/", {"contents": "trash"}, headers={"HX-Request": "true"}
    )

    assert 'on its way to the trash", "undo": null' in response["HX-Trigger"]
