"""The server's clock runs ahead, and is then put right."""

from datetime import datetime

import pytest

from nexus_site.core.jobs import jobs
from nexus_site.features.jobs import heartbeat
from nexus_site.ops.worker.loop import Worker
from tests.support.users import signed_in

NINE, TUESDAY = "2027-03-22T09:00:00Z", "2027-03-23T09:00:00Z"
CORRECTED = "2027-03-22T10:00:00Z"
AHEAD = pytest.mark.parametrize("ahead", ["2027-03-23T09:00:20Z", "2028-03-22T12:00:00Z"])


@pytest.fixture
def workers():
    return [Worker()]


@pytest.fixture
def turn(workers, clock, fired_by, monkeypatch):
    """A turn of the worker's loop, whose timers are then handled in this thread."""
    monkeypatch.setattr(Worker, "_start", lambda self, ready: None)

    def at(instant):
        clock.move_to(datetime.fromisoformat(instant))
        workers[-1]._turn()
        return fired_by(instant)

    return at


@AHEAD
@pytest.mark.parametrize("is_restarted", [False, True])
@pytest.mark.parametrize("kind", ["reminders", "events"])
def test_a_series_rings_again_at_its_right_times(api, turn, workers, kind, ahead, is_restarted):
    fields = {"triggerUtc": NINE} if kind == "reminders" else {"startUtc": NINE}
    alarms = {"reminderMinutes": [0]} if kind == "events" else {}
    api.ok("POST", kind, {"title": "Pills", "rrule": "FREQ=DAILY"} | fields | alarms)
    assert turn(NINE) == [NINE]
    assert turn(ahead)[-1] > CORRECTED
    if is_restarted:
        workers.append(Worker())

    before = turn(CORRECTED)
    assert before in ([], [NINE])
    assert turn("2027-03-23T08:59:59Z") == before
    assert turn(TUESDAY) == [*before, TUESDAY]
    assert turn("2027-03-24T09:00:00Z") == [*before, TUESDAY, "2027-03-24T09:00:00Z"]


@AHEAD
def test_what_rang_too_early_rings_at_its_time(api, remind, turn, ahead):
    remind(TUESDAY)
    api.ok("POST", "events", {"startUtc": TUESDAY, "reminderMinutes": [0]})
    assert turn(ahead) == [TUESDAY, TUESDAY]

    assert turn(CORRECTED) == []
    assert turn(TUESDAY) == [TUESDAY, TUESDAY]


@pytest.mark.parametrize("answer", ["complete", "snooze/hour"])
def test_an_answer_by_the_wrong_clock_does_not_put_the_series_off(viewer, remind, turn, answer):
    path = remind(TUESDAY, rrule="FREQ=DAILY")
    turn("2028-03-22T12:00:00Z")
    assert signed_in(viewer).post(f"/{path}/{answer}/").status_code < 400

    assert turn(CORRECTED) == []
    assert turn(TUESDAY) == [TUESDAY]


def test_nags_resume(api, remind, turn):
    remind(nagMinutes=5)
    turn(NINE)
    turn("2027-03-25T09:00:00Z")
    turn(CORRECTED)
    turn("2027-03-22T10:05:00Z")

    assert [each["nagCount"] for each in api.ok("GET", "notifications")["items"]] == [2]


def test_another_hosts_clock_counts_as_corrected_once_that_host_is_silent(
    viewer, remind, turn, clock, fired_by
):
    remind(TUESDAY, rrule="FREQ=DAILY")
    turn(NINE)
    for minute in range(1, 5):
        rung = fired_by(f"2028-03-22T12:0{minute}:00Z")
        heartbeat.beat()
        assert turn(f"2027-03-22T09:0{minute}:00Z") == rung
    assert list(jobs.every(viewer)) == []

    for minute in range(5, 8):
        turn(f"2027-03-22T09:0{minute}:00Z")
    assert turn(TUESDAY) == [TUESDAY]
