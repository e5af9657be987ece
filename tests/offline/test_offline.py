"""The manifest, the service worker's script, the plan of what to keep, and sharing."""

import gzip
import json
import re
import struct
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.contrib.staticfiles import finders
from django.test import Client

from nexus_site.web.offline import MAX_OPENED
from notes_app import actions
from notes_app.repository import notes
from tasks_app.tasks.actions import create_task
from tests.support.users import signed_in

RANDOM = re.compile(r'name="(csrfmiddlewaretoken|request_key)" value="[^"]*"')


def plan_of(client, *opened):
    copies = client.get("/offline/plan/", {"opened": opened}).json()["copies"]
    return {copy["url"]: copy for copy in copies}


def address(note):
    return f"/notes/{note.id}/"


def test_the_manifests_icons_have_the_sizes_that_it_states(table):
    for icon in Client().get("/manifest.webmanifest").json()["icons"]:
        png = b"".join(Client().get(icon["src"]).streaming_content)
        assert "{}x{}".format(*struct.unpack(">II", png[16:24])) == icon["sizes"]


def test_the_worker_keeps_what_pages_load_at_once_and_on_demand(viewer):
    files = re.findall(
        r'"(.+?)"', re.search(r"STATIC_FILES = (.+)", Client().get("/sw.js").text)[1]
    )
    linked = re.findall(r'"/static/\w+/([^"#]+)', signed_in(viewer).get("/").text)

    assert {*linked, "js/behaviours/board.js", "css/board.css"} <= set(files)
    assert all(map(finders.find, files))


def test_every_planned_copy_is_served_and_names_its_user(viewer):
    client = signed_in(viewer)
    for url, copy in plan_of(client, address(actions.create_note(viewer, title="A"))).items():
        htmx = {"HX-Request": "true", "HX-Target": copy["region"]}
        response = client.get(url, headers={} if copy["region"] == "shell" else htmx)
        assert (response.status_code, response["Nexus-User"]) == (200, viewer.user_id), url


def test_one_request_gives_the_pages_as_each_is_served_by_itself(viewer):
    create_task(viewer, title="Paint")
    client = signed_in(viewer)
    client.get("/")
    planned = {url: c for url, c in plan_of(client).items() if c["region"] in {"main", "part"}}
    asked = {"url": [*planned, "/admin/", "/offline/pages/", "/offline/shell/"]}

    answer = client.get("/offline/pages/", asked, headers={"Accept-Encoding": "gzip"})

    pages = json.loads(gzip.decompress(answer.content))
    assert pages.keys() == planned.keys()
    assert "Paint" in pages["/tasks/"]["html"]
    for url, copy in planned.items():
        alone = client.get(url, headers={"HX-Request": "true", "HX-Target": copy["region"]})
        assert RANDOM.sub("", pages[url]["html"]) == RANDOM.sub("", alone.text), url


def test_a_task_outdates_the_board(viewer):
    client = signed_in(viewer)
    before = plan_of(client)["/tasks/"]["version"]
    create_task(viewer, title="Paint")

    assert plan_of(client)["/tasks/"]["version"] != before


def test_home_means_next_weeks_copy_next_week(viewer):
    plan, later = plan_of(signed_in(viewer)), viewer.today + timedelta(days=7)

    [url] = [url for url, copy in plan.items() if str(later) in copy["onDays"].get("/", [])]
    assert url == f"/calendar/week/{later}/"


def test_a_change_outdates_the_pages_but_not_the_other_notes(viewer):
    client = signed_in(viewer)
    edited, other = (actions.create_note(viewer, title=title) for title in "AB")
    before = plan_of(client, address(edited), address(other))
    actions.edit_note(viewer, edited.id, body="More")
    after = plan_of(client, address(edited), address(other))

    outdated = {url for url in after if after[url]["version"] != before[url]["version"]}
    assert {"/notes/", address(edited), f"{address(edited)}edit/"} <= outdated
    assert not {address(other), "/tasks/", "/offline/shell/"} & outdated


def test_only_ones_own_latest_notes_are_planned(viewer, stranger):
    theirs = address(actions.create_note(stranger, title="Secret"))
    own = [address(actions.create_note(viewer, title="A")) for _ in range(MAX_OPENED)]

    plan = plan_of(signed_in(viewer), theirs, "/nowhere/", f"/notes/{'x' * 3000}/", *own)

    assert {copy["keptFor"] for copy in plan.values()} == {"", *own[:-3]}


def test_a_share_from_any_site_is_only_handed_to_the_browser(viewer):
    client = signed_in(viewer, enforce_csrf_checks=True)

    response = client.post("/notes/share/", {"text": '"><b>'}, headers={"Origin": "null"})

    assert 'data-shared="text=%22%3E%3Cb%3E"' in response.text
    assert list(notes.every(viewer)) == []


@pytest.mark.parametrize(
    ("repeat", "days_on"),
    [
        ({"rrule": "FREQ=DAILY"}, 1),
        ({"rrule": "FREQ=DAILY;INTERVAL=5", "repeats_from_completion": True}, 5),
    ],
)
def test_a_tick_that_waited_counts_from_when_it_was_made(viewer, api, repeat, days_on):
    with time_machine.travel(datetime(2027, 3, 4, 9, tzinfo=UTC), tick=False):
        task = create_task(viewer, title="Water", due_utc="2027-03-01", **repeat)
        client = signed_in(viewer)
        for waited in (3 * 86_400, 0):
            client.post(f"/tasks/{task.id}/complete/", headers={"Nexus-Waited": str(waited)})

        done = api.ok("GET", f"tasks/{task.id}")
        assert done["completedAt"] == "2027-03-01T09:00:00Z"
        following = api.ok("GET", f"tasks/{done['nextTaskId']}")
        assert following["dueUtc"] == f"2027-03-0{1 + days_on}"
