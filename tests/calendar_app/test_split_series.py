"""A series stays one series to its user, however it was split."""

import random
from datetime import timedelta

import pytest

from calendar_app.actions.calendars import create_calendar
from calendar_app.actions.events import delete_event, duplicate_event
from calendar_app.actions.scopes import EditScope, edit_in_scope
from calendar_app.repositories import events
from nexus_site.features.undo.actions import undo
from nexus_site.lib.moments import format_moment
from tests.calendar_app.pages.support import PANEL, opened, submit
from tests.calendar_app.support import column, delete, edit, entries, nth, seen, weekly
from tests.support.users import signed_in

MONDAYS = ["03-22", "03-29", "04-05", "04-12", "04-19", "04-26"]


def form_url(viewer, index, scope):
    entry = nth(viewer, index)
    return f"/events/{entry.id}/edit/?occurrence={entry.recurrence_id}&scope={scope}"


@pytest.fixture
def six(viewer):
    return weekly(viewer, rrule="FREQ=WEEKLY;COUNT=6;BYDAY=MO")


@pytest.fixture
def thirds(viewer, six):
    """Two Mondays at 09:00, two at 14:00, and two Tuesdays at 14:00 under another name."""
    edit(viewer, 2, "FOLLOWING", "04-05T14:00")
    edit(viewer, 4, "FOLLOWING", "04-20T14:00", title="Gym")
    assert len({nth(viewer, index).id for index in range(6)}) == 3


@pytest.mark.parametrize("index", [0, 3, 5])
@pytest.mark.usefixtures("thirds")
class TestAllOccurrences:
    def test_an_edit_reaches_every_part_and_one_undo_takes_it_back(self, viewer, index):
        before, other = seen(viewer), create_calendar(viewer, name="Sport")
        edit(viewer, index, "ALL", title="Swim", calendar_id=other.id)
        assert seen(viewer) == [f"{line[:11]} Swim" for line in before]
        assert {nth(viewer, each).calendar_id for each in range(6)} == {other.id}
        undo(viewer, viewer.revision.number)
        assert seen(viewer) == before

    def test_a_deletion_reaches_every_part(self, viewer, index):
        before = seen(viewer)
        delete(viewer, index, "ALL")
        assert seen(viewer) == []
        undo(viewer, viewer.revision.number)
        assert seen(viewer) == before

    def test_a_new_time_is_that_of_every_part(self, viewer, index):
        days = column(viewer, 0)
        edit(viewer, index, "ALL", f"{days[index]}T07:30")
        assert (column(viewer, 0), column(viewer, 1)) == (days, ["07:30"] * 6)

    def test_a_new_weekday_is_that_of_every_part(self, viewer, index):
        thursdays = ["03-25", "04-01", "04-08", "04-15", "04-22", "04-29"]
        times = column(viewer, 1)
        edit(viewer, index, "ALL", f"{thursdays[index]}T{times[index]}")
        assert (column(viewer, 0), column(viewer, 1)) == (thursdays, times)

    def test_a_resize_gives_each_the_length_and_leaves_its_start(self, viewer, index):
        before, entry = seen(viewer), nth(viewer, index)
        times = {"start": entry.start, "end": entry.start + timedelta(hours=3)}
        data = {name: format_moment(value) for name, value in times.items()}
        data |= {"version": entry.move_version, "scope": "ALL"}
        signed_in(viewer).post(entry.move_url, data)
        assert seen(viewer) == before
        assert {(e.end - e.start).seconds for e in entries(viewer, days=90)} == {3 * 3600}

    def test_all_day_reaches_every_part(self, viewer, index):
        days = column(viewer, 0)
        edit(viewer, index, "ALL", is_all_day=True)
        assert [f"{nth(viewer, each).start}"[5:] for each in range(6)] == days

    def test_the_api_reaches_every_part(self, viewer, api, index):
        path = f"events/{nth(viewer, index).id}"
        rule = api.ok("GET", path)["rrule"]
        api.ok("PATCH", path, {"title": "Swim", "rrule": rule})
        assert column(viewer, 2) == ["Swim"] * 6
        api.ok("DELETE", path)
        assert seen(viewer) == []

    @pytest.mark.parametrize(
        ("rule", "days"),
        [
            ("WEEKLY;INTERVAL=2;COUNT=4;BYDAY=MO", "03-22 04-05 04-19 05-03"),
            ("WEEKLY;BYDAY=FR;UNTIL=20270410T000000Z", "03-26 04-02 04-09"),
        ],
    )
    def test_a_new_rule_is_that_of_the_whole(self, viewer, index, rule, days):
        edit(viewer, max(index, 1), "ALL", rrule=f"FREQ={rule}")
        assert column(viewer, 0) == days.split()

    def test_taking_the_rule_away_leaves_one_event(self, viewer, index):
        kept = seen(viewer)[index]
        edit(viewer, index, "ALL", rrule=None)
        assert seen(viewer) == [kept]


@pytest.mark.usefixtures("thirds")
def test_the_following_from_the_first_part_reach_the_later_ones(viewer):
    edit(viewer, 1, "FOLLOWING", "03-29T18:00", title="Swim")
    assert column(viewer, 1) == ["09:00", *["18:00"] * 5]
    assert column(viewer, 2) == ["Yoga", *["Swim"] * 5]
    delete(viewer, 1, "FOLLOWING")
    assert seen(viewer) == ["03-22 09:00 Yoga"]


@pytest.mark.usefixtures("thirds")
def test_parts_find_each_other_past_those_that_a_device_deleted(viewer):
    edit(viewer, 5, "FOLLOWING", title="Last")
    first = nth(viewer, 0).id
    copy = duplicate_event(viewer, nth(viewer, 5).id, title="Copy")
    for part_id in [nth(viewer, 2).id, nth(viewer, 4).id]:
        delete_event(viewer, part_id)
    edit_in_scope(viewer, first, None, EditScope.ALL, None, title="Swim")
    assert sorted(column(viewer, 2)) == ["Copy", "Swim", "Swim", "Swim"]
    assert events.get(viewer, copy.id) == copy


@pytest.mark.parametrize("is_split", [False, True])
def test_the_form_counts_the_occurrences_in_its_scope(viewer, six, is_split):
    client = signed_in(viewer)
    if is_split:
        edit(viewer, 4, "FOLLOWING", title="Gym")
    following, whole = form_url(viewer, 3, "FOLLOWING"), form_url(viewer, 3, "ALL")
    assert "3 times" in client.get(following, headers=PANEL).text
    assert opened(client, whole)["rrule"] == ["FREQ=WEEKLY;COUNT=6;BYDAY=MO"]

    submit(client, following, location="Hall")
    assert column(viewer, 0) == MONDAYS
    submit(client, form_url(viewer, 3, "FOLLOWING"), rrule="FREQ=WEEKLY;COUNT=6;BYDAY=MO")
    assert column(viewer, 0) == [*MONDAYS, "05-03", "05-10", "05-17"]
    submit(client, form_url(viewer, 7, "ALL"), rrule="FREQ=WEEKLY;COUNT=2;BYDAY=MO")
    assert column(viewer, 0) == MONDAYS[:2]


def test_a_time_typed_on_a_moved_occurrence_is_that_of_all(viewer, six):
    edit(viewer, 0, "ALL", "03-22T10:00")
    edit(viewer, 2, "THIS", "04-05T14:00")
    submit(signed_in(viewer), form_url(viewer, 2, "ALL"), start_time="09:00", end_time="10:00")
    assert seen(viewer) == [f"{day} 09:00 Yoga" for day in MONDAYS]


@pytest.mark.parametrize(("moved", "typed", "first"), [(6, 7, 24), (6, 5, 22), (13, 14, 24)])
def test_a_day_typed_on_a_moved_occurrence_is_that_of_all(viewer, six, moved, typed, first):
    moved_to = edit(viewer, 2, "THIS", f"04-{moved:02}T09:00")
    start = f"2027-04-{typed:02}T07:00:00Z"
    edit_in_scope(viewer, six.id, moved_to.recurrence_id, EditScope.ALL, None, start_utc=start)
    assert column(viewer, 0)[0] == f"03-{first}"
    assert len({nth(viewer, each).start.weekday() for each in range(6)}) == 1


@pytest.mark.parametrize(
    ("moved", "to", "index", "left"),
    [
        pytest.param(1, "04-07", 2, "03-22 04-05", id="this one later"),
        pytest.param(0, "03-31", 1, "03-29", id="the first one later"),
        pytest.param(1, "05-30", 5, "03-22 04-05 04-12 04-19 04-26", id="past the end"),
        pytest.param(4, "03-30", 2, "03-22 03-29", id="this one earlier"),
        pytest.param(4, "03-30", 3, "03-22 03-29 03-30", id="a later one earlier"),
        pytest.param(0, "04-20", 1, "03-29", id="an earlier one later"),
    ],
)
def test_the_following_are_those_that_take_place_later(viewer, six, moved, to, index, left):
    edit(viewer, moved, "THIS", f"{to}T09:00")
    days = column(viewer, 0)
    edit(viewer, index, "FOLLOWING", title="Gym")
    assert (column(viewer, 0), column(viewer, 2).count("Yoga")) == (days, index)
    undo(viewer, viewer.revision.number)
    delete(viewer, index, "FOLLOWING")
    assert column(viewer, 0) == left.split()


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_reach_exactly_what_their_scope_says(viewer, seed):
    chance = random.Random(seed)
    weekly(viewer, rrule="FREQ=WEEKLY;COUNT=12")
    for step in range(12):
        before = seen(viewer)
        index, scope = chance.randrange(len(before)), chance.choice(list(EditScope))
        if chance.random() < 0.3:
            shift = timedelta(days=chance.randint(-15, 15), minutes=step + 1)
            edit(viewer, index, "THIS", start_utc=nth(viewer, index).start + shift)
        elif chance.random() < 0.2 and index > 6 and scope != "ALL":
            delete(viewer, index, scope)
            assert seen(viewer) == before[:index] + before[index + 1 :] * (scope == "THIS")
        elif scope != "THIS":
            edit(viewer, index, scope, location=f"Room {step}")
            assert seen(viewer) == before
            reached = [e.location == f"Room {step}" for e in entries(viewer, "2027-03-01", 200)]
            assert reached == [scope == "ALL" or each >= index for each in range(len(before))]


@pytest.mark.parametrize("index", [0, 3, 5])
@pytest.mark.usefixtures("thirds")
def test_the_panel_of_any_part_tells_how_the_whole_series_ends(viewer, index):
    entry = nth(viewer, index)
    url = f"/events/{entry.id}/?occurrence={entry.recurrence_id}"
    day = "Tuesday" if index == 5 else "Monday"
    repeats = signed_in(viewer).get(url, headers=PANEL).context["repeats"]
    assert repeats == f"Every week on {day}, 6 times"
