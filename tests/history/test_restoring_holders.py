"""A space, a project or a task list that comes back from the trash gets back what it held."""

import pytest

from nexus_site.core.jobs import jobs
from nexus_site.core.viewer import Viewer
from nexus_site.features.containers import contents
from nexus_site.features.jobs.running import run_job
from nexus_site.features.trash import restoring
from nexus_site.features.trash.purging import empty_trash
from nexus_site.features.undo.actions import undo
from tests.support.app import run_worker
from tests.support.ical import vcalendar

START = "2099-03-02T09:00:00Z"


def make(api, path, title, **fields):
    return api.ok("POST", path, {"title": title, **fields})["id"]


def in_trash(api):
    return {entry["title"]: entry["id"] for entry in api.ok("GET", "trash?limit=99")["items"]}


def restore(api, title):
    return api.ok("POST", f"trash/{in_trash(api)[title]}/restore")


def undo_last(viewer):
    viewer.refresh()
    undo(viewer, viewer.revision.number)


@pytest.mark.parametrize("is_a_job", [False, True])
@pytest.mark.parametrize("fate", ["keep", "move"])
def test_a_space_gets_back_what_has_not_been_filed_elsewhere(api, monkeypatch, fate, is_a_job):
    if is_a_job:
        monkeypatch.setattr(contents, "MOST_MOVED_IN_A_REQUEST", 1)
        monkeypatch.setattr(restoring, "MOST_IN_ONE_COMMIT", 1)
    home, heir, work = (make(api, "spaces", title) for title in ("Home", "Heir", "Work"))
    left, edited, refiled = (make(api, "notes", title, spaceId=home) for title in "abc")
    api.ok("DELETE", f"spaces/{home}?contents={fate}&moveTo={heir}")
    run_worker()
    api.ok("PATCH", f"notes/{edited}", {"body": "Later"})
    api.ok("PATCH", f"notes/{refiled}", {"spaceId": work})

    restore(api, "Home")

    notes = [api.ok("GET", f"notes/{id_}") for id_ in (left, edited, refiled)]
    assert [(each["spaceId"], each["body"]) for each in notes] == [
        (home, ""),
        (home, "Later"),
        (work, ""),
    ]


def test_a_project_gets_back_the_tasks_that_were_kept(api):
    project = make(api, "projects", "Move", sections=["Pack"])
    task = make(api, "tasks", "Boxes", projectId=project, section="Pack")
    api.ok("DELETE", f"projects/{project}")

    restore(api, "Move")

    restored = api.ok("GET", f"tasks/{task}")
    assert (restored["projectId"], restored["section"]) == (project, "Pack")


def test_deleting_a_space_again_carries_on_and_one_restore_brings_all_back(api, monkeypatch):
    monkeypatch.setattr(contents, "MOST_TRASHED_IN_A_REQUEST", 25)
    home = make(api, "spaces", "Home")
    ids = [make(api, "notes", str(n), spaceId=home) for n in range(26)]
    assert api.send("DELETE", f"spaces/{home}?contents=trash").status_code == 202
    api.ok("PATCH", f"notes/{ids[0]}", {"spaceId": None})
    assert api.send("DELETE", f"spaces/{home}?contents=trash").status_code == 202
    run_worker()

    restore(api, "Home")

    assert len(api.ok("GET", f"notes?spaceId={home}&limit=99")["items"]) == 25
    assert in_trash(api) == {}


@pytest.mark.parametrize("through", ["caldav", "api"])
def test_a_task_list_gets_its_tasks_back(api, dav, through):
    dav.make_calendar("errands/")
    dav.put("errands/a.ics", vcalendar("BEGIN:VTODO\r\nUID:a\r\nSUMMARY:Milk\r\nEND:VTODO"))
    calendars = api.ok("GET", "calendars")["items"]
    list_id = next(each["id"] for each in calendars if each["name"] == "errands")
    if through == "caldav":
        assert dav.delete("errands/").status_code == 204
    else:
        api.ok("DELETE", f"calendars/{list_id}")
    run_worker()

    restore(api, "errands")

    assert (list(dav.etags("errands/")), dav.etags("tasks/")) == (["a.ics"], {})
    assert in_trash(api) == {}


def test_undoing_the_deletion_of_a_very_large_calendar_restores_it(viewer, api, monkeypatch):
    monkeypatch.setattr(restoring, "MOST_IN_ONE_COMMIT", 2)
    club = api.ok("POST", "calendars", {"name": "Club"})["id"]
    for title in "abc":
        make(api, "events", title, calendarId=club, startUtc=START)
    api.ok("DELETE", f"calendars/{club}")
    viewer.refresh()
    deleted = viewer.revision.number
    run_worker()
    viewer.refresh()

    undo(viewer, deleted)
    run_worker()

    assert len(api.ok("GET", f"events?calendarId={club}")["items"]) == 3


def test_undoing_a_tick_leaves_no_double_of_a_repeat_in_the_trash(viewer, api):
    task = make(api, "tasks", "Bins", dueUtc="2099-03-02", rrule="FREQ=WEEKLY")
    api.ok("PATCH", f"tasks/{task}", {"status": "COMPLETED"})

    undo_last(viewer)

    assert in_trash(api) == {}


def test_undoing_a_restore_puts_it_all_back_in_the_trash(viewer, api):
    project = make(api, "projects", "Move")
    task = make(api, "tasks", "Boxes", projectId=project)
    api.ok("DELETE", f"projects/{project}?contents=trash")
    restore(api, "Move")

    undo_last(viewer)
    assert list(in_trash(api)) == ["Move"]
    restore(api, "Move")

    assert api.ok("GET", f"tasks/{task}")["projectId"] == project


@pytest.fixture(params=["calendars", "projects"])
def holder(request, api, monkeypatch):
    """Its address and that of the list of its three items. Jobs delete and restore them."""
    monkeypatch.setattr(contents, "MOST_TRASHED_IN_A_REQUEST", 1)
    monkeypatch.setattr(restoring, "MOST_IN_ONE_COMMIT", 2)
    if request.param == "calendars":
        id_ = api.ok("POST", "calendars", {"name": "Club"})["id"]
        path, fields = "events", {"calendarId": id_, "startUtc": START}
    else:
        id_ = make(api, "projects", "Club")
        path, fields = "tasks", {"projectId": id_}
    for title in "abc":
        make(api, path, title, **fields)
    return f"{request.param}/{id_}?contents=trash", f"{path}?{next(iter(fields))}={id_}"


def test_the_job_of_a_deletion_that_was_undone_takes_nothing_from_the_next(viewer, api, holder):
    address, listing = holder
    api.ok("DELETE", address)
    undo_last(viewer)
    api.ok("DELETE", address)
    # Either job may come first.
    for job in sorted(jobs.every(viewer), key=lambda job: job.id):
        run_job(Viewer.load(viewer.user_id), job.id, should_pause=lambda: False)

    restore(api, "Club")
    run_worker()

    assert len(api.ok("GET", listing)["items"]) == 3


def test_a_holder_cannot_be_deleted_while_its_contents_are_coming_back(viewer, api, holder):
    address, listing = holder
    api.ok("DELETE", address)
    run_worker()
    viewer.refresh()
    # Unlike a page, the API would wait for the job.
    assert restoring.restore(viewer, in_trash(api)["Club"]).job

    refusal = api.send("DELETE", address)

    assert (refusal.status_code, "still being restored" in refusal.text) == (400, True)
    for _ in range(2):
        run_worker()
        assert len(api.ok("GET", listing)["items"]) == 3
        api.ok("DELETE", address)
        run_worker()
        restore(api, "Club")


def test_a_space_can_be_deleted_another_way_after_its_heir_has_gone(api, monkeypatch):
    monkeypatch.setattr(contents, "MOST_MOVED_IN_A_REQUEST", 1)
    home, heir = (make(api, "spaces", title) for title in ("Home", "Heir"))
    ids = [make(api, "notes", title, spaceId=home) for title in "ab"]
    api.ok("DELETE", f"spaces/{home}?contents=move&moveTo={heir}")
    api.ok("DELETE", f"spaces/{heir}")
    run_worker()

    api.ok("DELETE", f"spaces/{home}?contents=keep")
    run_worker()

    assert sorted(in_trash(api)) == ["Heir", "Home"]
    assert [api.ok("GET", f"notes/{id_}")["spaceId"] for id_ in ids] == [None, None]


def test_asking_to_keep_a_spaces_contents_is_refused_while_they_are_being_trashed(api, monkeypatch):
    monkeypatch.setattr(contents, "MOST_TRASHED_IN_A_REQUEST", 1)
    home = make(api, "spaces", "Home")
    for title in "ab":
        make(api, "notes", title, spaceId=home)
    api.ok("DELETE", f"spaces/{home}?contents=trash")

    assert api.send("DELETE", f"spaces/{home}?contents=keep").status_code == 400


def test_a_project_that_is_purged_before_its_job_has_run_leaves_no_text(
    viewer, api, table, monkeypatch
):
    monkeypatch.setattr(contents, "MOST_TRASHED_IN_A_REQUEST", 0)
    project = make(api, "projects", "Move")
    make(api, "tasks", "Zanzibar", projectId=project)
    api.ok("DELETE", f"projects/{project}?contents=trash")
    viewer.refresh()

    run_job(viewer, empty_trash(viewer).id, should_pause=lambda: False)
    run_worker()

    assert "Zanzibar" not in str(list(table.scan()))
