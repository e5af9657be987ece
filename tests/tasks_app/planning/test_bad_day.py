"""A planned week that goes wrong: the offer, the marks, the tray, re-planning and the API."""

import json
import re
from datetime import UTC, date, datetime, timedelta
from urllib.parse import urlencode

import pytest
import time_machine

from nexus_site.features.undo.actions import undo
from nexus_site.lib.moments import format_moment
from tasks_app.models.block import TimeBlock
from tasks_app.planning.forms import pin_text
from tasks_app.planning.intervals import Interval
from tasks_app.planning.plan import Placement
from tests.support.app import Api
from tests.support.users import signed_in

# Monday, 08:50 in Berlin.
NOW = datetime(2027, 3, 15, 7, 50, tzinfo=UTC)
MONDAY, HTMX = date(2027, 3, 15), {"HX-Request": "true"}


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW) as traveller:
        yield traveller


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


def instant(day, hour):
    return datetime(2027, 3, 14, 23, tzinfo=UTC) + timedelta(days=day, hours=hour)


def at(day, hour):
    return format_moment(instant(day, hour))


def times(day, start, end):
    return {"startUtc": at(day, start), "endUtc": at(day, end)}


def task(api, title, hours, due=None, **fields):
    due = str(MONDAY + timedelta(days=due)) if isinstance(due, int) else due
    body = {"title": title, "effortMinutes": int(hours * 60), "dueUtc": due} | fields
    return api.ok("POST", "tasks", body)["id"]


def block(api, task_id, day, start, end, **fields):
    return api.ok("POST", "blocks", {"taskId": task_id} | times(day, start, end) | fields)


def event(api, day, start, end, **fields):
    return api.ok("POST", "events", {"title": "Incident"} | times(day, start, end) | fields)


def spans(items, task_id=None):
    return sorted((b["startUtc"], b["endUtc"]) for b in items if task_id in (None, b["taskId"]))


def stored(api):
    return api.ok("GET", "blocks")["items"]


def planned(api, **body):
    plan = api.ok("POST", "plans", body)
    api.ok("POST", f"plans/{plan['id']}/accept")
    assert spans(stored(api)) == spans(plan["blocks"])
    return plan


def marks(client):
    page = client.get(f"/calendar/week/{MONDAY}/").text
    return sorted(re.findall(r"entry--(missed|clashing|late)\b", page))


def tray(client):
    return " ".join(re.sub("<[^>]+>", " ", client.get("/blocks/tray/").text).split())


def test_after_an_incident_the_urgent_task_keeps_its_date_and_the_passport_gives_way(api, client):
    release = task(api, "Release", 10, due=1, priority=1)
    passport = task(api, "Passport", 6, due="2028-06-01", chosenWeek=str(MONDAY))
    planned(api)
    assert spans(stored(api), passport)[0][0] == at(1, 11)
    event(api, 0, 10, 15)
    assert marks(client) == ["clashing"] * 3
    assert "3 blocks clash" in tray(client)
    assert "Nothing due" not in tray(client)

    before = {each["id"] for each in stored(api)}
    answer = client.post("/plan/unfinished/", headers=HTMX)
    assert "Re-planned" in answer["HX-Trigger"]
    assert spans(stored(api), release)[-1][1] <= at(1, 17)
    assert before <= {each["id"] for each in stored(api)}
    assert (marks(client), api.ok("POST", "plans", {})["late"]) == ([], [])
    assert "Nothing due this week needs time" in tray(client)


def test_replanning_is_one_undo_and_a_second_plan_changes_nothing(api, client, viewer):
    task(api, "Write", 5, due=4)
    planned(api)
    event(api, 0, 9, 10)
    before = spans(stored(api))
    client.post("/plan/unfinished/")
    after = stored(api)
    assert len(set(before) - set(spans(after))) == 1
    planned(api)
    assert stored(api) == after
    viewer.refresh()
    undo(viewer, viewer.revision.number)
    assert spans(stored(api)) == before


def test_only_what_is_due_soon_chosen_or_awaited_is_planned(api):
    awaited = task(api, "Awaited", 1)
    wanted = {awaited, task(api, "Next week", 1, due=13, dependsOn=[awaited])}
    wanted.add(task(api, "Left over", 1, chosenWeek="2027-03-08"))
    task(api, "Undated", 1, priority=1)
    task(api, "Far", 1, due=14)
    task(api, "Chosen later", 1, chosenWeek="2027-03-22")
    someday = task(api, "Someday", 1, isSomeday=True, chosenWeek=str(MONDAY))
    stuck = task(api, "Stuck", 1, due=2, dependsOn=[someday])
    plan = planned(api)
    assert {each["taskId"] for each in plan["blocks"]} == wanted
    assert [(each["taskId"], each["code"]) for each in plan["late"]] == [(stuck, "LATE_DEPENDENCY")]


def test_a_higher_priority_displaces_the_blocks_of_a_lower(api):
    low = task(api, "Low", 40, priority=4, chosenWeek=str(MONDAY))
    planned(api)
    top = task(api, "Top", 2, priority=1, chosenWeek=str(MONDAY))
    plan = planned(api)
    assert (len(spans(plan["blocks"], top)), len(spans(plan["blocks"], low))) == (1, 19)


def test_what_the_user_placed_or_dragged_is_pinned_and_stays(api, client):
    mine = block(api, task(api, "Mine", 1, due=4), 0, 9, 10)
    task(api, "Other", 1, due=4)
    planned(api)
    other = next(each for each in stored(api) if each["id"] != mine["id"])
    assert (mine["isPinned"], other["isPinned"]) == (True, False)
    path = f"blocks/{other['id']}"
    assert not api.ok("PATCH", path, other)["isPinned"]
    assert api.ok("PATCH", path, times(0, 11, 12))["isPinned"]
    event(api, 0, 9, 12)
    assert spans(planned(api)["blocks"]) == [(at(0, 9), at(0, 10)), (at(0, 11), at(0, 12))]
    assert "Pinned late or under an event" in client.post("/plan/unfinished/", follow=True).text
    client.post(f"/blocks/{mine['id']}/unpin/")
    assert spans(planned(api)["blocks"], mine["taskId"]) == [(at(0, 12), at(0, 13))]


def test_a_space_takes_its_own_hours_also_through_a_project(api, client):
    space = api.ok("POST", "spaces", {"title": "Home"})
    evenings = {"works_1": "on", "from_1": "18:00", "until_1": "21:00", "version": space["version"]}
    client.post(f"/settings/working-hours/{space['id']}/", evenings)
    assert "Tue 18:00–21:00" in client.get("/settings/working-hours/").text
    project = api.ok("POST", "projects", {"title": "Shed", "spaceId": space["id"]})["id"]
    chore, work = task(api, "Paint", 2, due=4, projectId=project), task(api, "Work", 45, due=6)
    plan = planned(api)
    assert spans(plan["blocks"], chore) == [(at(1, 18), at(1, 20))]
    assert len(spans(plan["blocks"], work)) == 20
    assert [each["taskId"] for each in plan["late"]] == [work]


def test_buffers_a_cap_and_a_busy_day_are_kept_free(api):
    api.ok("PATCH", "preferences", {"bufferMinutes": 15, "dailyCapMinutes": 120})
    event(api, 0, 9, 10)
    api.ok("POST", "events", {"startUtc": "2027-03-16", "isBusy": True})
    block(api, task(api, "Done", 1), 2, 7, 8, isDone=True)
    write = task(api, "Write", 4, due=4)
    assert spans(planned(api)["blocks"], write) == [
        (at(0, 10.25), at(0, 12.25)),
        (at(2, 9), at(2, 10)),
        (at(3, 9), at(3, 10)),
    ]


def test_a_plan_from_a_later_instant_moves_what_an_event_covered_before_it(api):
    task(api, "Write", 4, due=4)
    planned(api)
    event(api, 0, 11, 13)
    plan = planned(api, **{"from": at(1, 14)})
    assert spans(plan["blocks"]) == [(at(0, 9), at(0, 11)), (at(1, 14), at(1, 16))]


def test_a_plan_is_accepted_once_while_it_holds_and_only_by_its_owner(api, stranger):
    task(api, "Write", 1, due=4)
    outdated = api.send("POST", "plans")
    assert outdated.status_code == 201
    event(api, 0, 9, 10)
    path = f"plans/{api.ok('POST', 'plans', {})['id']}/accept"
    assert api.send("POST", f"plans/{outdated.json()['id']}/accept").status_code == 409
    assert Api(stranger).send("POST", path).status_code == 404
    assert [api.send("POST", path).status_code for _ in range(2)] == [200, 409]
    assert len(stored(api)) == 1


@pytest.mark.parametrize("start", ["soon", "2027-03-15", "0001-01-01T00:00Z", "9999-12-31T00:00Z"])
def test_no_start_breaks_the_api(api, start):
    task(api, "Write", 1, due=4)
    assert api.send("POST", "plans", {"from": start}).status_code < 500


@pytest.mark.parametrize("way", ["typed", "dragged", "repeating"])
def test_an_event_that_lands_on_blocks_offers_to_replan(api, client, way):
    task(api, "Write", 4, due=4, startUtc="2027-03-16")
    planned(api)

    def land(start, end):
        if way == "dragged":
            made = event(api, 3, 20, 21)
            moved = {"start": at(1, start), "end": at(1, end), "version": made["version"]}
            return client.post(f"/events/{made['id']}/move/", moved, headers=HTMX)
        text = f"Call {'every day' if way == 'repeating' else 'tomorrow'} {start}:00-{end}:00"
        return client.post("/quick-add/", {"text": text, "type": "EVENT"}, headers=HTMX)

    assert "offer" not in json.loads(land(14, 15)["HX-Trigger"])["nexus:toast"]
    toast = json.loads(land(10, 12)["HX-Trigger"])["nexus:toast"]
    assert toast["message"].endswith("It covers 2 blocks.")
    client.post(toast["offer"]["url"])
    assert marks(client) == []


def test_blocks_are_marked_until_they_are_mended(api, client, clock):
    write = task(api, "Write", 3, due=1)
    first = block(api, write, 0, 9, 10)
    block(api, write, 1, 9, 10)
    block(api, write, 2, 9, 10)
    calendar = f"calendars/{event(api, 1, 8, 9.5)['calendarId']}"
    api.ok("PATCH", calendar, {"isVisible": False})
    clock.shift(timedelta(hours=2))
    assert marks(client) == ["clashing", "late", "missed"]
    api.ok("PATCH", calendar, {"blocksTime": False})
    api.ok("PATCH", f"blocks/{first['id']}", {"isDone": True})
    api.ok("PATCH", f"tasks/{write}", {"dueUtc": "2027-03-17"})
    assert marks(client) == []


@pytest.mark.parametrize(
    ("fields", "hours", "said"),
    [
        ({"due": 0}, (1, 9, 10), "“Write” is set to finish late."),
        ({"due": -1}, (0, 9, 10), "“Write” is overdue."),
        ({"due": 0}, (0, 6, 7), "1 block was missed."),
        ({"due": 0, "snoozedUntil": "2027-03-18"}, None, "“Write” is set to finish late."),
        ({"due": at(0, 9)}, None, "needs 1 h, and no time is free for it."),
        ({"due": at(0, 9.5)}, None, "by Mon 15 Mar needs 1 h, and only 30 min is free for it."),
    ],
)
def test_the_tray_says_when_a_date_is_broken(api, client, fields, hours, said):
    write = task(api, "Write", 1, **fields)
    if hours:
        block(api, write, *hours)
    assert said in tray(client)
    assert "Nothing due" not in tray(client)


def test_the_tray_counts_what_a_due_task_waits_for(api, client):
    block(api, task(api, "Ship", 1, due=2, dependsOn=[task(api, "Build", 2)]), 2, 9, 10)
    assert "What is due still needs 2 h." in tray(client)


def test_the_tray_chooses_tasks_for_its_week(api, client):
    client.post("/blocks/tray/add/", {"title": "Added", "day": "2027-03-17"})
    later = task(api, "Later", 1)
    client.post(f"/blocks/tray/choose/{later}/", {"day": "2027-03-17"})
    assert "Chosen for this week" in tray(client)
    assert len(api.ok("POST", "plans", {})["blocks"]) == 2
    client.post(f"/blocks/tray/choose/{later}/")
    assert len(api.ok("POST", "plans", {})["blocks"]) == 1


def test_the_rest_flows_around_an_edited_proposal(api, client):
    first, second, unwanted = (task(api, name, 1, due=4) for name in ("A", "B", "C"))
    undated = task(api, "D", 1)
    pin = pin_text(Placement(Interval(instant(0, 9), instant(0, 10)), second))
    query = urlencode({"untick": unwanted, "tick": undated, "pin": pin})
    page = client.get(f"/plan/?{query}", headers=HTMX).text
    assert "It is left out of this plan" in page
    client.post("/plan/accept/", dict(re.findall(r'hidden" name="(\w+)" value="([^"]*)"', page)))
    assert sorted((b["startUtc"], b["taskId"], b["isPinned"]) for b in stored(api)) == [
        (at(0, 9), second, True),
        (at(0, 10), first, False),
        (at(0, 11), undated, False),
    ]
    assert api.ok("GET", f"tasks/{undated}")["chosenWeek"] == str(MONDAY)


@pytest.mark.parametrize(
    "pin", ["x", "{}.1.1", "{}.9999999999999.5", "{}.30100000.0", "no.30090000.5"]
)
def test_no_pin_breaks_the_page(api, client, pin):
    query = urlencode({"pin": pin.format(task(api, "Write", 1, due=4)), "untick": "gone"})
    assert client.get(f"/plan/?{query}").status_code < 500


def test_a_block_from_format_1_is_pinned():
    assert TimeBlock.from_json({"taskId": "a"} | times(0, 9, 10)).is_pinned


def test_the_next_task_of_a_repeat_is_not_chosen(api):
    first = task(api, "Water", 1, due=0, rrule="FREQ=MONTHLY", chosenWeek=str(MONDAY))
    following = api.ok("PATCH", f"tasks/{first}", {"status": "COMPLETED"})["nextTaskId"]
    assert api.ok("GET", f"tasks/{following}")["chosenWeek"] is None


def test_a_block_takes_its_task_out_of_someday(api):
    someday = task(api, "Sail", 1, isSomeday=True)
    block(api, someday, 1, 9, 10)
    assert not api.ok("GET", f"tasks/{someday}")["isSomeday"]


def test_the_settings_keep_a_buffer_and_a_cap(api, client):
    url, api_only = "/settings/working-hours/", {"bufferMinutes": 10, "dailyCapMinutes": 250}
    api.ok("PATCH", "preferences", api_only)
    for posted, kept in ((("10", "250"), (10, 250)), (("", ""), (0, None))):
        fields = dict(zip(("buffer_minutes", "daily_cap_minutes"), posted, strict=True))
        client.post(url, fields | {"version": client.get(url).context["form"].version})
        preferences = api.ok("GET", "preferences")
        assert (preferences["bufferMinutes"], preferences["dailyCapMinutes"]) == kept


@pytest.mark.parametrize(
    ("hours", "due", "fields", "day"),
    [
        (0.5, 2, {}, 2),
        (0.5, 6, {}, 4),
        (0.5, at(3, 8), {}, 2),
        (0.5, -3, {}, 0),
        (3, 2, {}, 0),
        (0.5, 2, {"startUtc": "2027-03-16"}, 1),
        (0.5, 2, {"chosenWeek": "2027-03-15"}, 0),
    ],
)
def test_a_chore_is_planned_on_its_day_or_the_last_with_room(api, hours, due, fields, day):
    task(api, "Bins", hours, due=due, rrule="FREQ=WEEKLY", **fields)
    assert spans(planned(api)["blocks"])[0][0] == at(day, 9)


def test_next_weeks_chore_gets_no_time_this_week(api, client):
    task(api, "Bins", 0.5, due=9, rrule="FREQ=WEEKLY")
    plan = planned(api)
    assert (plan["blocks"], plan["late"]) == ([], [])
    assert "Not before Wed 24 Mar" in client.get("/plan/", headers=HTMX).text


def test_a_follow_up_is_planned_after_its_event(api):
    anchor = {"type": "EVENT", "id": event(api, 2, 10, 12)["id"]}
    after = task(api, "Minutes", 1, anchor=anchor | {"offsetMinutes": 24 * 60})
    before = task(api, "Slides", 1, anchor=anchor | {"offsetMinutes": -24 * 60})
    blocks = planned(api)["blocks"]
    assert spans(blocks, after) == [(at(2, 12), at(2, 13))]
    assert spans(blocks, before) == [(at(1, 9), at(1, 10))]


@pytest.mark.parametrize("put_off", [{"snoozedUntil": "2027-03-29"}, {"isSomeday": True}])
def test_a_task_that_was_put_off_has_no_missed_blocks(api, client, clock, put_off):
    task_id = task(api, "Taxes", 1)
    block(api, task_id, 0, 9, 10)
    clock.move_to(instant(0, 11))
    assert marks(client) == ["missed"]
    api.ok("PATCH", f"tasks/{task_id}", put_off)
    assert marks(client) == []
    assert "missed" not in tray(client)


def test_a_block_dragged_under_an_event_does_not_fit_and_the_tray_agrees_on_free_time(api, client):
    report = task(api, "Report", 2, due=4)
    event(api, 1, 10, 10.5)
    pin = pin_text(Placement(Interval(instant(1, 10), instant(1, 12)), report))
    page = client.get(f"/plan/?{urlencode({'pin': pin})}", headers=HTMX).text
    assert "Everything fits" not in page
    assert "1 block that you moved clashes" in page
    assert "38 h stays free" in page
    client.post("/plan/accept/", dict(re.findall(r'hidden" name="(\w+)" value="([^"]*)"', page)))
    assert "38 h free" in tray(client)


def before_flight(api, day, hours=1):
    anchor = {"type": "EVENT", "id": event(api, day, 15, 17)["id"], "offsetMinutes": -24 * 60}
    return task(api, "Pack suitcase", hours, anchor=anchor)


@pytest.mark.parametrize(
    ("day", "hours", "starts"), [(4, 1, [at(3, 9)]), (4, 7, [at(2, 9)]), (10, 1, [])]
)
def test_a_task_before_an_event_is_planned_close_to_its_date(api, day, hours, starts):
    before_flight(api, day, hours)
    plan = planned(api)
    assert ([start for start, _ in spans(plan["blocks"])[:1]], plan["late"]) == (starts, [])


def test_a_task_before_an_event_goes_earlier_to_keep_a_date(api):
    pack = before_flight(api, 4)
    task(api, "Audit", 6, due=at(3, 15), startUtc="2027-03-18", priority=1)
    plan = planned(api)
    assert (spans(plan["blocks"], pack), plan["late"]) == ([(at(2, 9), at(2, 10))], [])
    assert spans(planned(api)["blocks"]) == spans(plan["blocks"])
