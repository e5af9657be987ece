import pytest

from nexus_site.core.reference import Target
from nexus_site.features.files.actions import add_file
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from tests.spaces.support import FIELDS, START, furnish, inside, new, titles, undo_last


@pytest.fixture
def home(api):
    return new(api, "spaces", "Home")


def everything(api):
    return sorted(title for path in FIELDS for title in titles(api, path))


@pytest.mark.parametrize("contents", ["keep", "move", "trash"])
def test_the_contents_go_where_asked_and_one_undo_brings_them_back(viewer, api, home, contents):
    work, items = new(api, "spaces", "Work"), furnish(api, home)
    api.ok("PATCH", items["Own events"], {"rrule": "FREQ=DAILY"})
    api.ok("PATCH", f"{items['Own events']}/instances/{START}", {"title": "Changed"})

    api.ok("DELETE", f"spaces/{home}?contents={contents}&moveTo={work}")

    assert inside(api, home) == []
    assert inside(api, work) == (sorted(items) if contents == "move" else [])
    assert everything(api) == ([] if contents == "trash" else sorted(items))
    trashed = [f"Own {path}" for path in FIELDS] if contents == "trash" else []
    assert titles(api, "trash") == sorted(["Home", *trashed])
    undo_last(viewer, api)
    assert inside(api, home) == sorted(items)
    assert titles(api, "trash") == []


def test_more_items_than_one_commit_holds_are_moved(viewer, api, home):
    work = new(api, "spaces", "Work")
    for number in range(60):
        new(api, "notes", f"Note {number}", spaceId=home)

    api.ok("DELETE", f"spaces/{home}?contents=move&moveTo={work}")

    assert len(inside(api, work)) == 60
    undo_last(viewer, api)
    assert len(inside(api, home)) == 60


@pytest.mark.parametrize(
    ("contents", "left", "moved"),
    [("trash", ["shared.txt"], []), ("move", *[["only.txt", "shared.txt"]] * 2)],
)
def test_a_file_that_something_else_has_is_not_trashed(viewer, api, home, contents, left, moved):
    space, note = Target(type="SPACE", id=home), Target(type="NOTE", id=new(api, "notes", "Other"))
    work = new(api, "spaces", "Work")
    viewer.refresh()
    add_file(viewer, b"1", "only.txt", attached_to=[space])
    add_file(viewer, b"2", "shared.txt", attached_to=[space, note])

    api.ok("DELETE", f"spaces/{home}?contents={contents}&moveTo={work}")

    assert (titles(api, "files"), titles(api, f"files?spaceId={work}")) == (left, moved)
    undo_last(viewer, api)
    assert titles(api, f"files?spaceId={home}") == ["only.txt", "shared.txt"]


@pytest.mark.parametrize("heir", ["", "unknown", "{home}"])
def test_moving_needs_another_space(api, home, heir):
    new(api, "notes", "Leak", spaceId=home)

    refusal = api.send("DELETE", f"spaces/{home}?contents=move&moveTo={heir.format(home=home)}")

    assert refusal.json()["field"] == "moveTo"
    assert inside(api, home) == ["Leak"]


def test_an_item_restored_before_its_space_is_in_none(api, home):
    note = new(api, "notes", "Leak", spaceId=home)
    api.ok("DELETE", f"spaces/{home}?contents=trash")
    entries = {entry["title"]: entry["id"] for entry in api.ok("GET", "trash")["items"]}

    for title in ("Leak", "Home"):
        api.ok("POST", f"trash/{entries[title]}/restore")

    assert api.ok("GET", f"notes/{note}")["spaceId"] is None


@pytest.mark.parametrize("title", ["Bath", "Roof"])
def test_a_project_comes_back_from_the_trash_with_only_its_own_tasks(api, home, title):
    new(api, "tasks", "Loose", spaceId=home)
    for each in ("Bath", "Roof"):
        new(api, "tasks", f"{each} quote", projectId=new(api, "projects", each, spaceId=home))
    api.ok("DELETE", f"spaces/{home}?contents=trash")
    entries = {entry["title"]: entry["id"] for entry in api.ok("GET", "trash")["items"]}

    api.ok("POST", f"trash/{entries[title]}/restore")

    assert everything(api) == [title, f"{title} quote"]


def test_making_a_space_cannot_be_undone_once_it_has_items(viewer, api, home):
    viewer.refresh()
    made_at = viewer.revision.number
    new(api, "notes", "Leak", spaceId=home)
    viewer.refresh()

    with pytest.raises(InvalidInput, match="now has items"):
        undo(viewer, made_at)
