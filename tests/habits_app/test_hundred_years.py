"""A hundred years of check-ins cost the reads of a month's, and no item grows with them."""

from datetime import timedelta

import pytest

from habits_app.actions import check_in_many, create_habit
from habits_app.check_in import MAX_NOTE_LENGTH
from nexus_site.accounts.preferences import change_preferences
from nexus_site.core.connection import using_table
from nexus_site.store.sizes import item_size
from tests.habits_app.century import habit_done_for
from tests.habits_app.helpers import TODAY, ago, clock, streaks  # noqa: F401
from tests.support.app import Api
from tests.support.tables import TableWrapper
from tests.support.users import new_viewer, signed_in

pytestmark = pytest.mark.usefixtures("clock")

# DynamoDB bills a read of an item by this many bytes.
READ_UNIT = 4096


class MeteredTable(TableWrapper):
    """Lists each call with how many keys it asks for, or how many items its query finds."""

    def __init__(self, inner):
        super().__init__(inner)
        self.calls = []

    def forward(self, name, *arguments):
        arguments = (list(arguments[0]),) if name == "batch_get" else arguments
        answer = super().forward(name, *arguments)
        counted = {"batch_get": arguments[0], "query": getattr(answer, "items", ())}
        self.calls.append((name, len(counted.get(name, ()))))
        return answer


def costs(table, count, clock):  # noqa: F811
    viewer = new_viewer(f"for-{count}")
    habit = habit_done_for(viewer, count, times=3, per="WEEK")
    client, api, path = signed_in(viewer), Api(viewer), f"habits/{habit.id}"
    change_preferences(viewer, first_weekday=6)
    actions = {
        "page": lambda: client.get(f"/{path}/"),
        "a year long ago": lambda: client.get(f"/{path}/?year=1950"),
        "all habits": lambda: client.get("/habits/"),
        "Today": lambda: client.get("/today/"),
        "tap": lambda: client.post(f"/{path}/{TODAY}/tick/", headers={"HX-Request": "true"}),
        "long ago": lambda: api.send("PUT", f"{path}/checkins/1950-06-01", {"value": 0}),
        "pause": lambda: api.send("PATCH", path, {"isPaused": True}),
        "API": lambda: api.send("GET", path),
    }
    found = {}
    client.get("/today/")
    # For some seconds after a change, pages also read what it changed.
    clock.shift(timedelta(minutes=1))
    for name, action in actions.items():
        with using_table(metered := MeteredTable(table)):
            assert action().status_code < 300
        found[name] = metered.calls
    return found, streaks(viewer, habit)


def test_a_century_costs_the_reads_of_a_month(table, clock):  # noqa: F811
    (month, _), (century, figures) = (costs(table, count, clock) for count in (30, 36_500))

    assert century == month
    assert figures == (5215, 5215)
    assert max(map(item_size, table.scan())) < READ_UNIT


def test_a_year_of_the_longest_notes_and_numbers_makes_no_large_item(viewer, table):
    habit = create_habit(viewer, title="Write", target=1)
    given = {"value": 999_999_999.999, "note": "𝄞" * MAX_NOTE_LENGTH}

    check_in_many(viewer, habit.id, {ago(back): given for back in range(450)})

    own = (item for item in table.scan() if item["SK"].startswith(("HABIT", "CHECK_IN")))
    assert max(map(item_size, own)) < 3 * READ_UNIT
