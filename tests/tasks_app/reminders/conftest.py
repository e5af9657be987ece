from datetime import UTC, datetime

import pytest
import time_machine

from tests.support.app import run_worker

# A Monday, 09:00 in Berlin, six days before the clocks go forward there.
START = datetime(2027, 3, 22, 8, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(START, tick=False) as traveller:
        yield traveller


@pytest.fixture
def remind(api):
    """Sets a reminder, by default for an hour from the start, and gives its path in the API."""

    def create(trigger="2027-03-22T09:00:00Z", **fields):
        fields = {"title": "Call", "triggerUtc": trigger} | fields
        return f"reminders/{api.ok('POST', 'reminders', fields)['id']}"

    return create


@pytest.fixture
def fired_by(api, clock):
    """Runs the worker at an instant, and gives the due times of all that has fired so far."""

    def run(instant):
        clock.move_to(datetime.fromisoformat(instant))
        run_worker()
        return [item["dueAt"] for item in reversed(api.ok("GET", "notifications")["items"])]

    return run
