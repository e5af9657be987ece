from functools import partial

import pytest

from nexus_site.core.reference import Target
from nexus_site.features.files.actions import add_file
from nexus_site.features.spaces import actions
from tests.notes_app.importing import imported
from tests.spaces.support import FIELDS, START, furnish, inside, new, titles
from tests.support.app import Api
from tests.support.dav import Dav, ics
from tests.tasks_app.tasks.importers.test_todoist import zipped


@pytest.fixture
def home(api):
    return new(api, "spaces", "Home")


def test_every_kind_is_listed_and_searched_by_its_space(api, home):
    own = furnish(api, home)
    for path in FIELDS:
        new(api, path, "Own, but elsewhere")

    assert inside(api, home) == titles(api, "search?q=space:HOME") == sorted(own)
    assert titles(api, "search?q=own space:home type:note") == ["Own notes"]
    assert titles(api, "search?q=own space:nowhere") == []


@pytest.mark.parametrize("path", FIELDS)
def test_another_users_space_is_refused(api, stranger, path):
    theirs, item_id = new(Api(stranger), "spaces", "Theirs"), new(api, path, "Mine")

    for method, address in (("POST", path), ("PATCH", f"{path}/{item_id}")):
        refusal = api.send(method, address, {"title": "Mine", "spaceId": theirs, **FIELDS[path]})
        assert (refusal.status_code, refusal.json()["field"]) == (400, "spaceId")


def test_a_projects_tasks_and_their_files_move_with_it(viewer, api, home):
    work, items = new(api, "spaces", "Side work"), furnish(api, home)
    step = Target(type="TASK", id=items["Project step"].partition("/")[2])
    viewer.refresh()
    add_file(viewer, b"Twelve tiles", "quote.txt", attached_to=[step])
    assert titles(api, f"files?spaceId={home}") == ["quote.txt"]

    api.ok("PATCH", items["Own projects"], {"spaceId": work})

    assert titles(api, f"files?spaceId={home}") == []
    assert titles(api, f"tasks?spaceId={work}") == ["Project step"]
    assert titles(api, 'search?q=space:"side work"') == [
        "Own projects",
        "Project step",
        "quote.txt",
    ]


def test_a_series_keeps_its_space_when_changed_and_split(api, home):
    series = f"events/{new(api, 'events', 'Bins', rrule='FREQ=DAILY', spaceId=home)}"
    api.ok("PATCH", f"{series}/instances/{START}", {"title": "Glass"})
    api.ok("PATCH", f"{series}/future?from=2040-03-24T09:00:00Z", {"title": "Paper"})

    assert inside(api, home) == ["Bins", "Paper"]
    assert titles(api, "search?q=glass space:home") == ["Glass"]
    api.ok("PATCH", series, {"spaceId": None})
    assert titles(api, "search?q=glass space:home") == []


def test_one_occurrence_cannot_have_a_space_of_its_own(api, home):
    series = new(api, "events", "Bins", rrule="FREQ=DAILY")

    refusal = api.send("PATCH", f"events/{series}/instances/{START}", {"spaceId": home})

    assert refusal.json()["message"] == "This can only be changed for the whole series."


def test_a_repeating_task_hands_its_space_on(api, home):
    task = new(api, "tasks", "Descale", dueUtc=START, rrule="FREQ=MONTHLY", spaceId=home)

    api.ok("PATCH", f"tasks/{task}/status", {"status": "COMPLETED"})

    assert inside(api, home) == ["Descale", "Descale"]


@pytest.mark.parametrize(
    ("path", "component"), [("events", "VEVENT"), ("tasks", "VTODO"), ("notes", "VJOURNAL")]
)
def test_an_edit_over_caldav_keeps_the_space(viewer, api, home, path, component):
    dav = Dav(viewer)
    dav.make_calendar("phone/")

    def put(title):
        data = ics("one", "DTSTART:20400322T090000Z", f"SUMMARY:{title}", component=component)
        assert dav.put("phone/one.ics", data).status_code < 300

    put("Before")
    api.ok("PATCH", f"{path}/{api.ok('GET', path)['items'][0]['id']}", {"spaceId": home})
    put("After")

    assert inside(api, home) == ["After"]


def test_a_space_is_linked_to_and_found_by_its_facts(api):
    facts = [{"category": "Contacts", "label": "Plumber", "value": "0100"}]
    home = new(api, "spaces", "Home", facts=facts)
    new(api, "notes", "Leak", body="See [[home]]")

    assert titles(api, f"backlinks/SPACE/{home}") == ["Leak"]
    assert titles(api, "search?q=plumber") == ["Home"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("title", " "),
        ("icon", "nothing"),
        ("facts", [{"label": ""}]),
        ("facts", [{"label": "Wall", "value": "x" * 501}]),
        ("facts", [{"label": "Wall"}] * 201),
    ],
)
def test_what_a_space_cannot_hold_is_refused(api, field, value):
    assert api.send("POST", "spaces", {"title": "Home", field: value}).status_code == 400


def test_the_number_of_spaces_is_limited(api, home, monkeypatch):
    monkeypatch.setattr(actions, "MAX_SPACES", 1)

    assert "at most 1 spaces" in api.send("POST", "spaces", {"title": "Work"}).json()["message"]


def test_the_agenda_narrows_to_a_space(api, home):
    step = furnish(api, home)["Project step"].partition("/")[2]
    api.ok("POST", "blocks", {"taskId": step, "startUtc": START, "endUtc": "2040-03-22T10:00Z"})
    new(api, "events", "Elsewhere")

    def shown(space_id):
        days = api.ok("GET", f"agenda?from=2040-03-22&days=1&spaceId={space_id}")["agenda"]
        return sorted(item["title"] for day in days for item in day["items"])

    assert shown(home) == ["Own events", "Own reminders", "Project step"]
    assert shown("unknown") == []


def test_search_narrows_to_a_project(api, home):
    project = furnish(api, home)["Own projects"].partition("/")[2]
    new(api, "tasks", "Other step", projectId=new(api, "projects", "Other"))

    for query in ('project:"OWN projects"', f"step project:{project} space:home"):
        assert titles(api, f"search?q={query}") == ["Project step"]
    assert titles(api, "search?q=step project:unknown") == []


def calendar_file(component, text):
    lines = (
        "DTSTART:20400322T090000Z",
        "SUMMARY:Paint",
        f"DESCRIPTION:{text}",
        f"SEQUENCE:{text[-1]}",
    )
    return ics("one", *lines, component=component).encode()


@pytest.mark.parametrize(
    ("path", "file_saying"),
    [
        ("events", partial(calendar_file, "VEVENT")),
        ("tasks", partial(calendar_file, "VTODO")),
        # A note has no UID, so only the text that it keeps shows that it is the same one.
        ("notes", lambda text: zipped({"Paint.md": f"Sand the wall first.\n{text}".encode()})),
    ],
)
def test_a_second_import_keeps_the_space(api, home, path, file_saying):
    imported(api, file_saying("Coat 1"))
    api.ok("PATCH", f"{path}/{api.ok('GET', path)['items'][0]['id']}", {"spaceId": home})

    assert imported(api, file_saying("Coat 2"))["updated"] == 1
    assert inside(api, home) == titles(api, path) == ["Paint"]
