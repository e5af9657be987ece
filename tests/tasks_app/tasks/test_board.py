"""The board's filters, its list, its paging and changes to many tasks."""

import json
import re
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from nexus_site.core.connection import using_table
from nexus_site.core.use_case import in_chunks
from tasks_app.models.task import Status
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, edit_task
from tasks_app.tasks.board.contents import Board
from tasks_app.tasks.board.filters import Filter, Flag
from tests.support.tables import CountingTable
from tests.support.users import signed_in

HTMX = {"HX-Request": "true"}


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


@pytest.fixture
def some(viewer):
    def add(title, **fields):
        return create_task(viewer, title=title, **fields).id

    late = add("late", priority=1, due_utc="2020-01-01", labels=["Web"], effort_minutes=30)
    return {
        "late": late,
        "Waits": add("Waits", priority=2, depends_on=[late], labels=["Web", "Copy"]),
        "now": add("now", due_utc=viewer.today, labels=["Copy"], effort_minutes=60),
        "asleep": add("asleep", snoozed_until="2099-01-01", labels=["Web"], effort_minutes=15),
        "done": add("done", status="COMPLETED", priority=1, due_utc="2019-01-01", labels=["Web"]),
        "old": add("old", status="ARCHIVED", labels=["Past"]),
    }


def titles(response):
    return re.findall(r'aria-label="Select ([^"]+)"></button>', response.text.split("</thead>")[-1])


def toast(response):
    return json.loads(response["HX-Trigger"])["nexus:toast"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "late Waits now done"),
        ("is=overdue", "late"),
        ("is=blocked", "Waits"),
        ("is=due-this-week", "now"),
        ("is=snoozed", "asleep"),
        ("is=overdue&is=blocked", ""),
        ("label=Web", "late Waits done"),
        ("label=Copy&label=Past&column=ARCHIVED", "Waits now old"),
        ("priority=1&priority=3&label=Web", "late done"),
        ("label=%00", ""),
        ("is=x&priority=9&label=&column=x&sort=-&backlog=-1&rows=x", "late Waits now done"),
    ],
)
def test_the_board_and_the_list_show_what_passes_the_filter(client, some, query, expected):
    for path in ("/tasks/", "/tasks/list/"):
        response = client.get(f"{path}?{query}")
        assert titles(response) == expected.split()
        assert ("No tasks match" in response.text) == (not expected)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", [(3, 90), (0, 0), (1, 0), (1, 0)]),
        ("label=Web", [(2, 30), (0, 0), (1, 0), (0, 0)]),
        ("is=snoozed", [(1, 15), (0, 0), (0, 0), (0, 0)]),
    ],
)
def test_totals_cover_only_what_is_shown(client, some, query, expected):
    columns = client.get(f"/tasks/?{query}").context["columns"]
    assert [column.totals for column in columns] == expected


def test_a_chip_counts_under_the_other_filters_and_toggles_only_itself(client, some):
    chips = client.get("/tasks/?label=Web&backlog=60").context["choices"].chips
    assert [(chip.name, chip.open_tasks, chip.url) for chip in chips] == [
        ("Inbox", 1, "/tasks/?is=inbox&label=Web"),
        ("Due this week", 0, "/tasks/?is=due-this-week&label=Web"),
        ("Overdue", 1, "/tasks/?is=overdue&label=Web"),
        ("Blocked", 1, "/tasks/?is=blocked&label=Web"),
        ("Snoozed", 1, "/tasks/?is=snoozed&label=Web"),
        ("Web", 2, "/tasks/"),
    ]


@pytest.mark.parametrize(("first_weekday", "expected"), [(0, ["22", "28"]), (6, ["21", "22"])])
def test_this_week_is_the_users_own(viewer, first_weekday, expected):
    for due in ("2099-06-21", "2099-06-21T22:30:00Z", "2099-06-28", "2099-06-28T22:30:00Z"):
        day = int(due[8:10]) + ("T" in due)
        create_task(viewer, title=str(day), due_utc=due)
    viewer.now = datetime(2099, 6, 24, tzinfo=UTC)
    preferences = viewer.preferences.model_copy(update={"first_weekday": first_weekday})
    viewer.actor = replace(viewer.actor, preferences=preferences)
    board = Board(viewer, Filter(frozenset({Flag.DUE_THIS_WEEK})))
    assert [task.title for task in board.every(Status.BACKLOG)] == expected


def test_a_snoozed_task_is_back_at_the_users_midnight_without_the_worker(viewer):
    create_task(viewer, title="x", snoozed_until=date(2099, 1, 2))
    for hour, count in ((22, 0), (23, 1)):
        viewer.now = datetime(2099, 1, 1, hour, tzinfo=UTC)
        assert Board(viewer, Filter()).count_open() == count


def test_a_card_shows_its_checklist_its_repeat_and_what_still_blocks_it(client, viewer, some):
    marks = {"description": "- [x] a\n- [ ] b", "rrule": "FREQ=DAILY", "due_utc": "2099-01-01"}
    edit_task(viewer, some["Waits"], depends_on=[some["late"], some["now"]], **marks)
    html = client.get("/tasks/?is=blocked").text
    assert all(part in html for part in ("Blocked by late and 1 more<", " 1/2<", '"Repeats"'))
    edit_task(viewer, some["late"], status="COMPLETED")
    assert "Blocked by now<" in client.get("/tasks/list/").text


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("title", "late now Waits done"),
        ("-status", "done late Waits now"),
        ("-priority", "now Waits late done"),
        ("due", "late now Waits done"),
        ("-due", "now late Waits done"),
        ("-effort", "now late Waits done"),
        ("labels", "now Waits late done"),
    ],
)
def test_the_list_sorts_with_blanks_and_finished_tasks_last(client, some, sort, expected):
    response = client.get(f"/tasks/list/?sort={sort}")
    assert titles(response) == expected.split()
    direction = "descending" if sort.startswith("-") else "ascending"
    assert re.findall(r'__(\w+)" aria-sort="(\w+)"', response.text) == [
        (sort.strip("-"), direction)
    ]


@pytest.mark.parametrize(
    ("url", "name", "status"),
    [
        ("/tasks/?label=a", "backlog", "BACKLOG"),
        ("/tasks/", "completed", "COMPLETED"),
        ("/tasks/list/", "rows", "BACKLOG"),
    ],
)
def test_paging_sends_only_new_rows_and_none_to_a_stale_page(client, viewer, url, name, status):
    names = [str(number) for number in range(35)]
    in_chunks(viewer, names, lambda w, n: create_task(w, title=n, status=status, labels=["a"]))
    first = client.get(url)
    more_url = re.search(r'href="([^"]+)" data-behaviour="next-rows"', first.text)[1]
    more_url = more_url.replace("&amp;", "&")
    headers = {"Nexus-Lengthen": name, "Nexus-Shown-Revision": str(viewer.revision.number)}
    rest = client.get(more_url, headers=headers)
    assert (titles(first), titles(rest)) == (names[:30], names[30:])
    assert "Show more" not in rest.text
    assert titles(client.get(more_url)) == names

    create_task(viewer, title="New")
    assert client.get(more_url, headers=headers).status_code == 204


def test_the_board_asks_the_table_nothing_until_a_task_changes(client, some, table, viewer):
    client.get("/tasks/")
    counting = CountingTable(table)
    with using_table(counting):
        client.get("/tasks/")
    assert counting.calls == ["batch_get"]

    create_task(viewer, title="Just finished", status="COMPLETED")
    assert "Just finished" in client.get("/tasks/").text


def test_a_card_that_the_filter_hides_is_explained(client, some):
    new = {"title": "x", "status": "BACKLOG", "priority": 3, "label": "Web"}
    for path, values, message in [
        ("add/?label=Web", new, "Task added"),
        ("add/?is=overdue", new, "Task added. The filter hides it."),
        (f"{some['late']}/move/?is=overdue", {"status": "IN_PROGRESS"}, "Moved to In progress"),
        (
            f"{some['late']}/move/?is=overdue",
            {"status": "COMPLETED"},
            "Moved to Completed. The filter hides it.",
        ),
    ]:
        assert toast(client.post(f"/tasks/{path}", values, headers=HTMX))["message"] == message


@pytest.mark.parametrize(
    ("change", "field", "expected"),
    [
        ({"status": "IN_PROGRESS"}, "status", ["IN_PROGRESS"] * 2),
        ({"priority": "5"}, "priority", [5, 5]),
        ({"add_labels": "#a, Web"}, "labels", [{"a", "Web"}, {"a", "Web", "Copy"}]),
        ({"remove_labels": "Web"}, "labels", [set(), {"Copy"}]),
    ],
)
def test_selected_tasks_change_under_one_undo(client, viewer, some, change, field, expected):
    ids = [some["late"], some["Waits"]]

    def values():
        return [getattr(tasks.get(viewer, task_id), field) for task_id in ids]

    before = values()
    response = client.post("/tasks/change/", change | {"ids": " ".join(ids)}, headers=HTMX)
    assert values() == expected
    client.post(toast(response)["undo"])
    assert values() == before


@pytest.mark.parametrize(
    "change", [{}, {"priority": "9"}, {"add_labels": "x" * 61}, {"ids": "", "priority": "2"}]
)
def test_a_change_that_makes_no_sense_is_refused(client, some, change):
    assert client.post("/tasks/change/", {"ids": some["late"]} | change).status_code == 400
