"""Habits and check-ins through the API, with the trash, the export and others' eyes."""

from datetime import timedelta

import pytest

from habits_app.repository import check_ins, habits
from nexus_site.api.actions import run_action
from nexus_site.features.files.actions import add_file
from nexus_site.features.undo.actions import undo
from nexus_site.features.undo.words import action_in_words
from nexus_site.mcp.tools import all_tools
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.store import Key
from tests.export.life import exported
from tests.habits_app.helpers import TODAY, ago, clock  # noqa: F401
from tests.suggestions.helpers import step, suggested
from tests.support.app import Api, on_both_back_ends, run_worker
from tests.support.files import picture
from tests.support.ical import import_file
from tests.support.sharing import shared_space

pytestmark = pytest.mark.usefixtures("clock")


def new(api, **fields):
    return f"habits/{api.ok('POST', 'habits', {'title': 'Gym'} | fields)['id']}"


def days_of(api, path):
    found = api.ok("GET", f"{path}/checkins?from={ago(9)}&days=10")["items"]
    return [(it["date"], it["value"], it["isSkipped"], it["note"]) for it in found]


def with_picture(viewer, api, path):
    file = add_file(viewer.refreshed(), picture(), "view.png")
    api.ok("PUT", f"{path}/checkins/{TODAY}", {"note": "Sunny", "pictureId": file.id})
    return file


@on_both_back_ends
def test_days_are_recorded_listed_and_removed(api):
    path = new(api, target=5, unit="km")

    api.ok("PUT", f"{path}/checkins/{ago(0)}")
    api.ok("PUT", f"{path}/checkins/{ago(1)}", {"isSkipped": True, "note": "Ill"})
    api.ok("PUT", f"{path}/checkins/{ago(2)}", {"value": 7.5})
    api.ok("PUT", f"{path}/checkins/{ago(3)}", {})
    api.ok("PUT", f"{path}/checkins/{ago(4)}", {})
    api.ok("DELETE", f"{path}/checkins/{ago(4)}")

    assert days_of(api, path) == [
        ("2027-03-14", 5, False, ""),
        ("2027-03-15", 7.5, False, ""),
        ("2027-03-16", 0, True, "Ill"),
        ("2027-03-17", 5, False, ""),
    ]
    [habit] = api.ok("GET", "habits")["items"]
    assert (habit["streak"], habit["bestStreak"], habit["followerCount"]) == (3, 3, 0)
    assert api.ok("PATCH", path, habit) == habit == api.ok("GET", path)


def test_a_second_put_keeps_what_it_does_not_name(api, clock):  # noqa: F811
    day = f"{new(api, target=5)}/checkins/{TODAY}"
    first = api.ok("PUT", day, {"value": 3, "recordedAt": "2020-01-01T00:00:00Z"})
    clock.shift(timedelta(hours=1))

    noted = api.ok("PUT", day, {"note": "Rain"})
    done = api.ok("PUT", day, {})

    assert first["recordedAt"].startswith("2027-03-17T11:00")
    assert (noted["value"], noted["recordedAt"]) == (3, first["recordedAt"])
    assert (done["value"], done["note"], done["recordedAt"][:16]) == (5, "Rain", "2027-03-17T12:00")
    assert api.ok("PUT", day, {})["version"] == done["version"]
    assert api.send("PUT", day, {"value": 9}, If_Match='"1"').status_code in (409, 412)


@pytest.mark.parametrize(
    "fields",
    [
        {"title": " "},
        {"times": 0},
        {"times": 8, "per": "WEEK"},
        {"times": 32, "per": "MONTH"},
        {"per": "YEAR"},
        {"weekdays": [7]},
        {"weekdays": [1], "times": 2, "per": "WEEK"},
        {"target": -1},
        {"target": 0},
        {"target": 1e300},
        {"isAtMost": True},
        {"times": 2, "target": 5},
        {"unit": "m" * 31},
        {"minutes": 0},
        {"reminderTime": "07:00Z"},
        {"visibility": "PUBLIC"},
        {"spaceId": "none"},
    ],
    ids=str,
)
def test_a_bad_habit_is_refused(api, fields):
    assert api.send("POST", "habits", {"title": "Gym"} | fields).status_code == 400
    assert api.ok("GET", "habits")["items"] == []


def test_a_bad_check_in_is_refused(api):
    path = new(api)
    bodies = [{"value": -1}, {"value": "NaN"}, {"note": "n" * 2001}, {"pictureId": "none"}]
    days = [ago(-1), "1899-12-31", "0001-01-01", "9999-12-31", "2027-02-30", "today"]

    answers = [api.send("PUT", f"{path}/checkins/{TODAY}", body) for body in bodies]
    answers += [api.send("PUT", f"{path}/checkins/{day}") for day in days]
    answers += [api.send("GET", f"{path}/checkins?{it}") for it in ("days=0", "from=9999-12-31")]

    assert {each.status_code for each in answers} == {400}
    assert days_of(api, path) == []


def test_one_way_of_saying_how_often_replaces_the_other(api):
    path = new(api, times=3, per="WEEK")

    daily = api.ok("PATCH", path, {"weekdays": [4, 0, 0]})
    monthly = api.ok("PATCH", path, {"times": 9, "per": "MONTH"})

    assert (daily["per"], daily["times"], daily["weekdays"]) == ("DAY", 1, [0, 4])
    assert (monthly["per"], monthly["times"], monthly["weekdays"]) == ("MONTH", 9, [])


def test_others_read_a_shown_habit_without_its_private_parts(viewer, api, stranger):
    path, other = new(api, reminderTime="07:30"), Api(stranger)
    with_picture(viewer, api, path)
    assert other.send("GET", f"{path}/checkins").status_code == 404

    api.ok("PATCH", path, {"visibility": "SITE"})

    seen, [day] = other.ok("GET", path), other.ok("GET", f"{path}/checkins")["items"]
    assert (seen["streak"], seen["ownerId"], seen["reminderTime"]) == (1, viewer.user_id, None)
    assert (day["value"], day["note"], day["pictureId"]) == (1, "", None)
    assert other.ok("GET", "habits")["items"] == []
    for method, address in [("PUT", f"/checkins/{TODAY}"), ("DELETE", f"/checkins/{TODAY}")]:
        assert other.send(method, path + address, {}).status_code == 403
    assert {other.send(method, path, {}).status_code for method in ("PATCH", "DELETE")} == {403}


def test_a_space_lists_its_members_habits(viewer, api, stranger):
    space_id = shared_space(stranger, viewers=[viewer])
    path = new(api, spaceId=space_id)
    new(api, title="Mine alone")
    file = with_picture(viewer, api, path)

    [habit] = Api(stranger).ok("GET", "habits")["items"]

    assert (habit["title"], habit["spaceId"], habit["streak"]) == ("Gym", space_id, 1)
    assert Api(stranger).send("GET", f"files/{file.id}").status_code == 404
    api.ok("DELETE", path)
    assert Api(stranger).ok("GET", "habits")["items"] == []


def test_a_check_in_is_undone_whatever_other_days_came_after(viewer, api):
    path = new(api)
    api.ok("PUT", f"{path}/checkins/{ago(1)}")
    undo_id = viewer.refreshed().revision.number
    api.ok("PUT", f"{path}/checkins/{ago(0)}")
    viewer.refresh()

    assert action_in_words(viewer, undo_id) == "added “Gym, Tue 16 Mar”"
    undo(viewer, undo_id)

    assert api.ok("GET", path)["streak"] == 1


def test_days_and_pictures_go_to_the_trash_and_come_back(viewer, api):
    path = new(api)
    file = with_picture(viewer, api, path)
    api.ok("PUT", f"{path}/checkins/{ago(1)}")
    before = days_of(api, path)

    api.ok("DELETE", path)

    assert api.send("GET", f"{path}/checkins").status_code == 404
    assert api.send("GET", f"files/{file.id}").status_code == 404
    assert list(check_data()) == []
    [entry] = [it for it in api.ok("GET", "trash")["items"] if it["itemType"] == "HABIT"]
    api.ok("POST", f"trash/{entry['id']}/restore")
    assert (days_of(api, path), api.ok("GET", path)["streak"]) == (before, 2)
    assert api.ok("GET", f"files/{file.id}")
    assert api.ok("GET", "trash")["items"] == []


def test_deleting_for_good_leaves_nothing_of_it(viewer, api, table):
    path = new(api)
    with_picture(viewer, api, path)
    api.ok("PUT", f"{path}/checkins/{TODAY}", {"note": "Sunny again"})
    api.ok("DELETE", path)

    api.ok("DELETE", "trash")
    run_worker()

    left = [item for item in table.scan() if "Sunny" in str(item) or "HABIT" in item["SK"]]
    assert left == []
    assert list(check_data()) == []


def test_an_export_brings_days_and_pictures_but_not_their_times(viewer, api, stranger, clock):  # noqa: F811
    path, gone = new(api), new(api, title="Gone")
    with_picture(viewer, api, path)
    api.ok("PUT", f"{path}/checkins/{ago(1)}")
    api.ok("PATCH", path, {"weekdays": [2]})
    api.ok("PUT", f"{gone}/checkins/{TODAY}")
    api.ok("DELETE", gone)
    clock.shift(timedelta(hours=2))

    for _ in range(2):
        import_file(stranger, exported(viewer), name="export.zip")

    other = Api(stranger)
    [habit] = other.ok("GET", "habits")["items"]
    _, last = other.ok("GET", f"habits/{habit['id']}/checkins")["items"]
    assert (habit["streak"], habit["ownerId"]) == (2, stranger.user_id)
    assert days_of(other, f"habits/{habit['id']}") == days_of(api, path)
    assert last["recordedAt"].startswith("2027-03-17T13:00")
    assert other.ok("GET", f"files/{last['pictureId']}")["attachedTo"][0]["id"] == habit["id"]
    assert len(list(check_ins.every(stranger.refreshed()))) == 2


def test_an_assistant_can_check_in_or_propose_it(viewer, api):
    id_ = run_action(viewer, "create_habit", {"title": "Gym"})["id"]
    call = all_tools()["check_in"].call_for(viewer, {"habitId": id_, "date": str(ago(1))})
    call.action.run(viewer, call.given)

    suggestion = suggested(viewer, step("check_in", habitId=id_, date=str(TODAY)))

    assert api.ok("GET", f"habits/{id_}")["streak"] == 1
    api.ok("POST", f"suggestions/{suggestion.id}/accept")
    assert api.ok("GET", f"habits/{id_}")["streak"] == 2


@pytest.mark.parametrize("lost", ["HABIT_SUMMARY", "HABIT_YEAR", "CHECK_IN"])
def test_check_data_repairs_what_is_derived(viewer, api, table, lost):
    path = new(api)
    api.ok("PUT", f"{path}/checkins/{ago(5)}")
    table.delete(next(Key.of(item) for item in table.scan() if item["SK"].startswith(lost)))

    assert [(it.topic, it.is_repaired) for it in check_data(repair=True)] == [("habits", True)]
    assert list(check_data()) == []
    assert api.ok("GET", path)["bestStreak"] == int(lost != "CHECK_IN")
    assert len(habits.own(viewer.refreshed())) == 1


def test_it_goes_to_the_trash_with_its_space_and_comes_back(viewer, api):
    space_id = api.ok("POST", "spaces", {"title": "Health"})["id"]
    path = new(api, spaceId=space_id)
    file = with_picture(viewer, api, path)

    api.ok("DELETE", f"spaces/{space_id}?contents=trash")
    run_worker()

    assert api.ok("GET", "habits")["items"] == []
    [entry] = [it for it in api.ok("GET", "trash")["items"] if it["itemType"] == "SPACE"]
    api.ok("POST", f"trash/{entry['id']}/restore")
    assert (api.ok("GET", path)["spaceId"], api.ok("GET", path)["streak"]) == (space_id, 1)
    assert api.ok("GET", f"files/{file.id}")
