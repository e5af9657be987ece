"""The grid, a habit's page, its form and the dialog of a day."""

import re
from io import BytesIO

import pytest

from habits_app.actions import check_in, create_habit, edit_habit
from habits_app.repository import check_ins, habits
from nexus_site.features.files.repository import files
from nexus_site.features.spaces.actions import create_space
from nexus_site.features.undo.actions import undo
from tests.habits_app.helpers import TODAY, ago, clock, record  # noqa: F401
from tests.support.files import picture
from tests.support.sharing import give_role, shared_space
from tests.support.users import signed_in

pytestmark = pytest.mark.usefixtures("clock")

FORM = {"title": "Gym", "per": "DAY", "times": "1", "color": "blue", "visibility": "PRIVATE"}


@pytest.fixture
def client(viewer):
    return signed_in(viewer, headers={"HX-Request": "true"})


def entry(viewer, habit, day=TODAY):
    return check_ins.on(viewer, habit.id, day)


def upload(content, name="view.png"):
    file = BytesIO(content)
    file.name = name
    return file


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({f"weekday_{day}": "on" for day in range(7)}, "Every day"),
        ({"weekday_0": "on", "weekday_3": "on", "times": "2"}, "Mon, Thu, twice a day"),
        ({"per": "WEEK", "times": "3", "weekday_0": "on", "target": "4"}, "3 times a week"),
        (
            {"weekday_5": "on", "weekday_6": "on", "times": "3"}
            | {"bound": "MOST", "target": "0", "unit": "cups"},
            "At most 0 cups, weekends",
        ),
    ],
)
def test_the_form_ignores_the_fields_that_it_hides(viewer, client, typed, words):
    assert client.post("/habits/new/", FORM | typed).status_code == 204

    [habit] = habits.own(viewer.refreshed())
    assert habit.schedule_words == words
    assert words in client.get("/habits/").text


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({}, "Choose at least one day."),
        ({"per": "WEEK", "times": "8"}, "at most 7 times a week"),
        ({"per": "WEEK", "bound": "LEAST"}, "Give a number"),
    ],
)
def test_a_refused_form_keeps_what_was_typed(client, typed, error):
    response = client.post("/habits/new/", FORM | typed)

    assert response.status_code == 422
    assert error in response.text
    assert 'value="Gym"' in response.text


def test_renaming_in_place_changes_nothing_else(viewer, client):
    habit = create_habit(viewer, title="Run", weekdays=[1], target=2.5, reminder_time="07:30")

    client.post(f"/habits/{habit.id}/edit/", {"only": "title", "title": "Jog", "version": 1})

    changed = habits.get(viewer, habit.id).fields_differing_from(habit)
    assert set(changed) - {"updated_at"} == {"version", "title"}


def test_a_tap_is_the_same_twice_and_taking_it_back_keeps_a_note(viewer, client):
    habit = create_habit(viewer, title="Gym")
    record(viewer, habit, [1], note="Legs")
    url = f"/habits/{habit.id}"

    toast = client.post(f"{url}/{TODAY}/tick/")["HX-Trigger"]
    client.post(f"{url}/{TODAY}/tick/")

    assert "Gym: done. Streak: 2 days" in toast
    assert entry(viewer, habit).version == 1
    for day in (TODAY, ago(1)):
        client.post(f"{url}/{day}/untick/")
    assert entry(viewer, habit) is None
    assert (entry(viewer, habit, ago(1)).value, entry(viewer, habit, ago(1)).note) == (0, "Legs")


def test_a_number_a_note_and_a_picture_are_one_change(viewer, client):
    habit = create_habit(viewer, title="Run", target=5, unit="km")
    typed = {"answer": "done", "value": "3.5", "note": "Hills", "picture": upload(picture())}

    client.post(f"/habits/{habit.id}/{TODAY}/", typed)

    viewer.refresh()
    file, page = files.get(viewer, entry(viewer, habit).picture_id), f"/habits/{habit.id}/"
    assert all(it in client.get(page).text for it in ("3.5 of 5 km", "Hills", file.thumbnail_url))
    undo(viewer, viewer.revision.number)
    assert entry(viewer, habit) is None
    assert files.find(viewer, file.id) is None


def test_what_is_no_picture_is_refused_and_the_note_stays_in_the_form(viewer, client):
    habit = create_habit(viewer, title="Gym")
    typed = {"answer": "done", "note": "Long story", "picture": upload(b"Text", "a.txt")}

    response = client.post(f"/habits/{habit.id}/{TODAY}/", typed)

    assert response.status_code == 422
    assert "Long story" in response.text
    assert entry(viewer, habit) is None
    assert list(files.every(viewer)) == []


def test_the_heat_map_steps_through_years_and_the_charts_have_tables(viewer, client):
    habit = create_habit(viewer, title="Gym")
    record(viewer, habit, [0, 1, 7, 800])

    def done(query):
        page = client.get(f"/habits/{habit.id}/{query}").text
        return re.findall(r'<rect class="done[^>]*data-day="(.*?)"', page), page

    days, page = done("")
    assert days == ["2027-03-10", "2027-03-16", "2027-03-17"]
    for row in ("March 2027</th><td>10, 16, 17<", "15 Mar</th><td>2 days", "Wednesday</th><td>2 d"):
        assert row in page
    assert done("?year=2025")[0] == [str(ago(800))]
    assert done("?year=1")[0] == []
    assert len(done("?year=99999")[0]) == 3


def test_others_get_the_page_with_no_controls_and_no_notes(viewer, stranger):
    habit = create_habit(viewer, title="<Run>", target=1, unit="<b>", visibility="SITE")
    check_in(viewer, habit.id, TODAY, note="Sore knee")
    other = signed_in(stranger)

    for address in ("", "details/", f"{TODAY}/"):
        page = other.get(f"/habits/{habit.id}/{address}").text
        assert "1 &lt;b&gt;, done" in page
        assert "1 <b>" not in page
        assert not any(
            it in page for it in ("Sore knee", f"{TODAY}/tick/", f"{habit.id}/edit/", "<Run>")
        )
    for address in (f"{TODAY}/", f"{TODAY}/untick/", "pause/", "delete/", "edit/"):
        assert other.post(f"/habits/{habit.id}/{address}").status_code == 403


def test_the_menu_and_the_history_follow_its_state(viewer, client):
    habit = create_habit(viewer, title="Gym")
    assert "Skip today" in client.get(f"/menu/habits/{habit.id}/").text

    edit_habit(viewer, habit.id, times=3, per="WEEK")
    client.post(f"/habits/{habit.id}/pause/")

    assert "Resume" in client.get(f"/menu/habits/{habit.id}/").text
    history = client.get(f"/history/habit/{habit.id}/").text
    assert "Paused" in history
    assert "3 times a week" in history


def test_a_habit_outlives_its_owners_place_in_a_group(viewer, stranger, client):
    space_id = shared_space(stranger, editors=[viewer])
    habit = create_habit(viewer, title="Gym", space_id=space_id)
    create_space(viewer, title="Health")

    give_role(stranger, space_id, viewer, None)

    renamed = {"only": "title", "title": "Lift", "version": habits.get(viewer, habit.id).version}
    for address, typed in [("edit/", renamed), (f"{TODAY}/tick/", {}), ("pause/", {})]:
        assert client.post(f"/habits/{habit.id}/{address}", typed).status_code == 204
    assert signed_in(stranger).get(f"/habits/{habit.id}/").status_code == 404


@pytest.mark.parametrize(("typed", "back"), [("yesterday", 1), ("last fri", 5)])
def test_a_typed_day_leads_to_its_dialog(viewer, client, typed, back):
    url = f"/habits/{create_habit(viewer, title='Gym').id}"

    assert client.get(f"{url}/day/", {"date": typed})["Location"] == f"{url}/{ago(back)}/"
    assert client.get(f"{url}/{ago(-1)}/").status_code >= 400
