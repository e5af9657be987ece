from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from nexus_site.lib.moments import format_moment, utc_now
from tests.support.app import run_worker
from tests.support.users import signed_in


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2027, 3, 22, 8, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def owner(viewer):
    """The owner's browser, asking as htmx does."""
    return signed_in(viewer, headers={"HX-Request": "true"})


@pytest.fixture
def wait(clock):
    """Lets time pass, and then the worker act."""

    def run(**length):
        clock.shift(timedelta(**length))
        run_worker()

    return run


@pytest.fixture
def fire(api, wait):
    """Makes a reminder fall due, and gives its path in the API."""

    def run(title="Call", **fields):
        trigger = format_moment(utc_now() + timedelta(seconds=1))
        made = api.ok("POST", "reminders", {"title": title, "triggerUtc": trigger} | fields)
        wait(seconds=1)
        return f"reminders/{made['id']}"

    return run
