from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from nexus_site.lib.moments import format_moment, resolve
from tasks_app.models.reminder import Reminder, ReminderStatus

BERLIN, TOKYO = ZoneInfo("Europe/Berlin"), ZoneInfo("Asia/Tokyo")
at = datetime.fromisoformat
NOW = at("2027-03-22T08:00:00Z")


def series(trigger, rrule):
    return Reminder.new(now=NOW, title="R", trigger_utc=trigger, rrule=rrule, tzid="Europe/Berlin")


def completed(reminder, now=NOW):
    return reminder.finished(ReminderStatus.COMPLETED, now, BERLIN)


def test_a_fixed_series_keeps_the_clock_of_its_own_zone():
    reminder = series("2027-03-27T08:00:00Z", "FREQ=DAILY")

    assert reminder.next_after(at("2027-03-27T08:00:00Z"), TOKYO) == at("2027-03-28T07:00:00Z")


def test_a_time_that_the_clocks_skip_does_not_shift_the_rest_of_the_series():
    skipped = completed(series("2027-03-27T01:30:00Z", "FREQ=DAILY"))

    assert format_moment(skipped.trigger_utc) == "2027-03-28T01:30:00Z"
    assert format_moment(completed(skipped).trigger_utc) == "2027-03-29T00:30:00Z"


@pytest.mark.parametrize(
    ("now", "latest", "following"),
    [
        # 03:10, just after 02:30 was skipped; then the second 02:15 of the night.
        ("2027-03-28T01:10:00Z", "2027-03-27T01:30:00Z", "2027-03-28T01:30:00Z"),
        ("2027-10-31T01:15:00Z", "2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z"),
    ],
)
def test_floating_times_stay_in_order_as_the_clocks_change(now, latest, following):
    reminder = series("2027-03-23T02:30:00", "FREQ=DAILY")

    assert resolve(reminder.latest_by(at(now), BERLIN), BERLIN) == at(latest)
    assert resolve(reminder.next_after(at(now), BERLIN), BERLIN) == at(following)


def test_completing_a_series_skips_what_was_missed():
    reminder = completed(series("2027-03-01T09:00:00Z", "FREQ=DAILY"))

    assert (reminder.status, reminder.trigger_utc) == ("PENDING", at("2027-03-22T09:00:00Z"))


def test_a_counted_series_finishes_with_its_last_time():
    second = completed(series("2027-03-22T09:00:00Z", "FREQ=DAILY;COUNT=2"))

    assert (second.status, completed(second).status) == ("PENDING", "COMPLETED")


def test_completing_a_snoozed_series_returns_it_to_its_rule():
    snoozed = series("2027-03-22T07:00:00Z", "FREQ=DAILY").snoozed(at("2027-03-29T07:00:00Z"), NOW)

    assert completed(snoozed).due == at("2027-03-23T07:00:00Z")


def test_a_new_time_ends_a_snooze_and_a_new_title_does_not():
    snoozed = series("2027-03-22T07:00:00Z", None).snoozed(at("2027-03-29T07:00:00Z"), NOW)

    assert snoozed.edited(NOW, BERLIN, title="New").due == at("2027-03-29T07:00:00Z")
    moved = snoozed.edited(NOW, BERLIN, trigger_utc="2027-03-24T07:00:00Z")
    assert (moved.status, moved.due) == ("PENDING", at("2027-03-24T07:00:00Z"))
