import json
from datetime import UTC, datetime

import pytest
import time_machine

from tests.support.users import signed_in

# A Wednesday, 11:40 in Berlin.
NOW = datetime(2027, 3, 24, 10, 40, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW, tick=False) as traveller:
        yield traveller


@pytest.fixture
def client(viewer):
    return signed_in(viewer, headers={"HX-Request": "true"})


@pytest.fixture
def add(api):
    calendar_id = api.ok("POST", "calendars", {"name": "Work"})["id"]

    def create(path, title, **fields):
        own = {"calendarId": calendar_id} if path == "events" else {}
        return api.ok("POST", path, {"title": title, **own, **fields})["id"]

    return create


def at(time, day=24):
    return f"2027-03-{day}T{time}:00+01:00"


def shown(client, url="/today/"):
    sections = client.get(url).context["sections"]
    return {each.title: [row.entry.title for row in each.rows] for each in sections}


@pytest.fixture
def busy_day(api, add):
    add("tasks", "Late", dueUtc="2027-03-22")
    add("tasks", "Asleep", dueUtc="2027-03-22", snoozedUntil="2027-04-20")
    add("tasks", "Proofs", startUtc="2027-03-20", dueUtc="2027-03-24")
    add("reminders", "Missed", triggerUtc=at("09:00", 23))
    add("reminders", "Call", triggerUtc=at("12:15"))
    add("events", "Stand-up", startUtc=at("09:00"), endUtc=at("09:30"))
    add("events", "Review", startUtc=at("14:00"), endUtc=at("15:00"))
    add("events", "Trip", startUtc="2027-03-25", endUtc="2027-03-26")
    add("notes", "Plan", isPinned=True)
    task_id = add("tasks", "Write", dueUtc="2027-03-24", description="See [[Plan]]")
    api.ok("POST", "blocks", {"taskId": task_id, "startUtc": at("13:00"), "endUtc": at("14:30")})


def test_overdue_comes_first_and_then_each_day_in_time_order(client, busy_day):
    assert list(shown(client).items()) == [
        ("Overdue", ["Late", "Missed"]),
        ("Today", ["Stand-up", "Call", "Write", "Review", "Proofs"]),
        ("Tomorrow", ["Trip"]),
    ]
    assert shown(client, "/today/?only=reminders") == {"Overdue": ["Missed"], "Today": ["Call"]}


def test_the_rail_sums_up_the_day_and_names_what_is_next(client, busy_day):
    context = client.get("/today/").context
    summary, (row, heading, links) = context["summary"], context["up_next"]
    assert (summary.planned_minutes, summary.free_minutes) == (90, 200)
    assert (row.entry.title, heading) == ("Write", "Up next, in 1 h 20 min")
    assert [link.title for link in links] == ["Plan"]
    assert context["sections"][1].now_position == 1
    assert context["sections"][1].rows[3].details == "1 h · Overlaps Write"
    assert "Plan" in client.get("/today/").text.partition('id="pinned"')[2]


def test_a_sparse_page_asks_for_all_later_days_at_once_and_a_full_one_for_some(client, add):
    assert client.get("/today/").context["more_days_url"] == "/today/?days=112"
    add("events", "Walk", startUtc="2027-03-01T10:00:00Z", rrule="FREQ=DAILY")
    assert client.get("/today/").context["more_days_url"] == "/today/?days=14"


def test_the_day_turns_over_at_the_users_midnight(client, add, clock):
    add("tasks", "Proofs", dueUtc="2027-03-24")
    clock.move_to(datetime(2027, 3, 24, 23, tzinfo=UTC))
    assert shown(client) == {"Overdue": ["Proofs"], "Today": []}


def test_later_days_come_with_a_longer_page(client, add):
    add("tasks", "Far", dueUtc="2027-04-02")
    assert shown(client) == {"Today": []}
    assert shown(client, client.get("/today/").context["more_days_url"])["Friday"] == ["Far"]


def test_all_overdue_tasks_move_under_one_undo_and_none_stays_overdue(client, api, add):
    before = ["2027-03-01", "2027-03-22T08:00:00Z", "2027-03-22T17:00:00Z"]
    ids = [add("tasks", "Late", dueUtc=due) for due in before]

    def dues():
        return [api.ok("GET", f"tasks/{id_}")["dueUtc"] for id_ in ids]

    toast = json.loads(client.post("/today/move/").headers["HX-Trigger"])["nexus:toast"]
    assert dues() == ["2027-03-24", "2027-03-24", "2027-03-24T17:00:00Z"]
    client.post(toast["undo"])
    assert dues() == before


def test_a_task_that_starts_later_can_be_moved_to_today(client, add):
    task_id = add("tasks", "Soon", startUtc="2027-03-26", dueUtc="2027-03-27")
    client.post(f"/today/move/task/{task_id}/")
    assert shown(client) == {"Today": ["Soon"]}


def test_only_the_waiting_time_of_a_repeating_reminder_can_be_answered(client, add):
    add("reminders", "Water", triggerUtc=at("18:00"), rrule="FREQ=DAILY;COUNT=3")
    sections = client.get("/today/").context["sections"]
    assert [bool(each.rows[0].line.done_url) for each in sections] == [True, False, False]


def test_a_past_day_shows_what_happened_even_if_edited_since(client, api, add, clock):
    add("events", "Review", startUtc=at("14:00", 25), endUtc=at("15:00", 25))
    note_id, recoloured_id = add("notes", "Plan"), add("notes", "Recoloured")
    add("tasks", "Before", status="COMPLETED")
    clock.move_to(datetime.fromisoformat(at("00:10", 25)))
    add("tasks", "Shipped", status="COMPLETED")
    api.ok("PATCH", f"notes/{note_id}", {"body": "First"})
    api.ok("PATCH", f"notes/{recoloured_id}", {"color": "red"})
    clock.move_to(datetime.fromisoformat(at("00:10", 26)))
    api.ok("PATCH", f"notes/{note_id}", {"body": "Second"})
    add("notes", "After")
    assert shown(client, "/today/2027-03-25/") == {
        "Yesterday": ["Review"],
        "Finished": ["Shipped"],
        "Edited": ["Plan"],
    }


def test_a_date_has_one_journal_note_until_it_is_deleted(client, api):
    for _ in range(2):
        client.post(
            "/notes/new/?journal=2027-03-23", {"title": "Tuesday", "body": "Rain", "color": "gray"}
        )
    (note,) = api.ok("GET", "notes")["items"]
    assert note["journalDate"] == "2027-03-23"
    assert note["title"] in client.get("/today/2027-03-23/").text
    second = {"title": "Again", "journalDate": "2027-03-23"}
    assert "already has a journal" in api.send("POST", "notes", second).text
    api.ok("DELETE", f"notes/{note['id']}")
    assert api.ok("POST", "notes", second)["journalDate"] == "2027-03-23"


@pytest.mark.parametrize("path", ["1000-01-01/", "9000-12-31/", "?days=x&only=%00&show=-1"])
def test_odd_addresses_give_a_page(client, busy_day, path):
    assert client.get(f"/today/{path}").status_code == 200


def test_markup_in_a_title_stays_text(client, add):
    add("events", "<img src=x>", startUtc=at("14:00"), endUtc=at("15:00"), location="<img src=y>")
    html = client.get("/today/").text
    assert "&lt;img src=x&gt;" in html
    assert "<img src=" not in html


def test_a_phone_has_tabs_for_week_today_board_and_notes(client):
    tabs = client.get("/today/").context["sidebar"]["tabs"]
    assert [tab.entry.label for tab in tabs] == ["Week", "Today", "Board", "Notes"]


def test_a_row_names_any_priority_but_the_usual_one(client, add):
    add("tasks", "Usual", dueUtc="2027-03-24", effortMinutes=45)
    add("tasks", "Low", dueUtc="2027-03-24", priority=4)
    add("tasks", "Urgent", dueUtc="2027-03-24", priority=1)

    page = client.get("/today/").text

    assert [code in page for code in (">P1<", ">P3<", ">P4<")] == [True, False, True]
    assert '<span class="badge">45 min' in page
    assert shown(client)["Today"] == ["Urgent", "Usual", "Low"]


def test_a_block_in_trouble_says_so_and_is_not_folded_away(api, client, add):
    task_id = add("tasks", "Write", dueUtc=at("15:00"), effortMinutes=600)
    add("events", "Incident", startUtc=at("12:00"), endUtc=at("13:00"))
    for hour in ("09", "12", "14", "16"):
        times = {"startUtc": at(f"{hour}:00"), "endUtc": at(f"{hour}:30")}
        api.ok("POST", "blocks", {"taskId": task_id} | times)

    (today,) = client.get("/today/").context["sections"]

    marks = [row.lateness for row in today.rows if row.line.owner]
    assert (marks, today.behind_count) == (["Missed", "Clashing", "", "Late"], 0)
