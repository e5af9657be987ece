import pytest

from nexus_site.core.connection import table as current_table
from nexus_site.core.notifications import notifications
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.features.undo.actions import undo
from tests.support.app import on_both_back_ends

NINE = "2027-03-22T09:00:00Z"


def undo_last(viewer):
    viewer.refresh()
    undo(viewer, viewer.revision.number)


def unseen(viewer):
    viewer.refresh()
    return list(notifications.unseen(viewer))


@on_both_back_ends
def test_a_reminder_from_creation_to_deletion(api, remind, fired_by):
    path = remind(note="Ask about **proofs**")
    assert fired_by("2027-03-22T08:59:59Z") == []
    assert fired_by(NINE) == [NINE]
    assert api.ok("GET", path)["version"] == 1

    snoozed = api.ok("POST", f"{path}/snooze", {"until": "2027-03-22T09:10:00Z"})
    assert (snoozed["status"], snoozed["snoozedUntil"]) == ("SNOOZED", "2027-03-22T09:10:00Z")
    [day] = api.ok("GET", "agenda?from=2027-03-22&days=1")["agenda"]
    assert [item["startUtc"] for item in day["items"]] == ["2027-03-22T09:10:00Z"]
    assert fired_by("2027-03-22T09:10:00Z") == [NINE, "2027-03-22T09:10:00Z"]

    assert api.ok("POST", f"{path}/complete")["status"] == "COMPLETED"
    assert len(api.ok("GET", "reminders?status=COMPLETED")["items"]) == 1
    assert api.send("DELETE", path).status_code == 204
    assert api.ok("GET", "reminders")["items"] == []


@pytest.mark.parametrize(
    ("method", "action", "data", "later"),
    [
        ("PATCH", "", {"triggerUtc": "2027-03-22T11:00:00Z"}, ["2027-03-22T11:00:00Z"]),
        ("POST", "/snooze", {"until": "2027-03-22T12:00:00"}, ["2027-03-22T11:00:00Z"]),
        ("POST", "/complete", None, []),
        ("POST", "/dismiss", None, []),
        ("PATCH", "", {"status": "DISMISSED"}, []),
        ("DELETE", "", None, []),
    ],
)
def test_it_never_fires_at_its_old_time(api, remind, fired_by, method, action, data, later):
    api.ok(method, remind() + action, data)

    assert fired_by(NINE) == []
    assert fired_by("2027-03-23T00:00:00Z") == later
    waiting = {timer.subject_type for shard in range(SHARDS) for timer in timers_in(shard)}
    assert "REMINDER" not in waiting


@pytest.mark.parametrize("trigger", ["2019-01-01T10:00:00Z", "2027-03-22T08:30:00Z"])
def test_one_that_was_missed_fires_once_marked_late(viewer, remind, fired_by, trigger):
    remind(trigger)

    assert fired_by(NINE) == fired_by("2027-03-23T09:00:00Z") == [trigger]
    assert unseen(viewer)[0].is_late


def test_a_series_keeps_firing_unanswered_and_shows_only_its_latest(viewer, remind, fired_by):
    remind(rrule="FREQ=DAILY")
    fired_by(NINE)

    assert fired_by("2027-03-23T09:00:00Z") == [NINE, "2027-03-23T09:00:00Z"]
    assert [(n.due_at.day, n.is_late) for n in unseen(viewer)] == [(23, False)]


def test_a_year_of_downtime_gives_one_firing_and_the_series_carries_on(remind, fired_by):
    remind(rrule="FREQ=MINUTELY;INTERVAL=5")

    assert fired_by("2028-03-22T09:03:00Z") == ["2028-03-22T09:00:00Z"]
    assert fired_by("2028-03-22T09:05:00Z")[1:] == ["2028-03-22T09:05:00Z"]


def test_a_snooze_silences_the_repeats_within_it(api, remind, fired_by):
    api.ok("POST", f"{remind(rrule='FREQ=HOURLY')}/snooze", {"until": "2027-03-22T11:30:00Z"})

    assert fired_by("2027-03-22T11:00:00Z") == []
    fired_by("2027-03-22T11:30:00Z")
    assert fired_by("2027-03-22T12:00:00Z") == ["2027-03-22T11:30:00Z", "2027-03-22T12:00:00Z"]


def test_a_new_title_does_not_fire_it_again_even_once_the_record_is_gone(
    api, viewer, remind, fired_by
):
    path = remind()
    fired_by(NINE)
    [notification] = unseen(viewer)
    current_table().delete(viewer.key(notifications.sort_key(notification)))

    api.ok("PATCH", path, {"title": "Ring"})
    assert fired_by("2027-03-22T10:00:00Z") == []


def test_undoing_a_deletion_does_not_fire_it_again(api, viewer, remind, fired_by):
    path = remind(rrule="FREQ=YEARLY")
    fired_by(NINE)
    api.ok("DELETE", path)
    undo_last(viewer)
    assert fired_by("2027-03-22T10:00:00Z") == [NINE]

    # By now the notification has expired, and so would a deleted reminder's record of firing.
    assert fired_by("2027-12-01T00:00:00Z") == []
    api.ok("PATCH", path, {"title": "Ring"})
    assert fired_by("2027-12-01T00:00:01Z") == []


def test_undoing_a_completion_lets_it_fire(api, viewer, remind, fired_by):
    api.ok("POST", f"{remind()}/complete")
    undo_last(viewer)

    assert fired_by(NINE) == [NINE]


@pytest.mark.parametrize("rrule", [None, "FREQ=DAILY"])
def test_a_new_zone_does_not_fire_a_floating_time_again(api, remind, fired_by, rrule):
    remind("2027-03-22T10:00:00", rrule=rrule)
    assert fired_by(NINE) == [NINE]

    api.ok("PATCH", "preferences", {"defaultTzid": "America/New_York"})
    assert fired_by("2027-03-22T09:01:00Z") == fired_by("2027-03-22T14:00:00Z") == [NINE]
    assert fired_by("2027-03-23T14:00:00Z")[1:] == (["2027-03-23T14:00:00Z"] if rrule else [])


def test_a_floating_time_follows_the_user_and_a_fixed_one_stays(api, remind, fired_by):
    remind("2027-03-22T10:00:00")
    remind("2027-03-22T09:30:00Z")
    api.ok("PATCH", "preferences", {"defaultTzid": "America/New_York"})

    assert fired_by("2027-03-22T13:59:59Z") == ["2027-03-22T09:30:00Z"]
    assert fired_by("2027-03-22T14:00:00Z")[1:] == ["2027-03-22T14:00:00Z"]


@pytest.mark.parametrize("rrule", [None, "FREQ=WEEKLY"])
@pytest.mark.parametrize("answer", [None, "complete", "dismiss"])
def test_a_snooze_that_ends_before_its_time_keeps_that_time(api, remind, fired_by, rrule, answer):
    early, friday = "2027-03-22T08:10:00Z", "2027-03-26T09:00:00Z"
    path = remind(friday, rrule=rrule)
    api.ok("POST", f"{path}/snooze", {"until": early})
    assert fired_by(early) == [early]
    if answer:
        api.ok("POST", f"{path}/{answer}")

    [day] = api.ok("GET", "agenda?from=2027-03-26&days=1")["agenda"]
    assert [item["startUtc"] for item in day["items"]] == [friday]
    assert fired_by(friday) == [early, friday]
    assert api.ok("POST", f"{path}/complete")["status"] == ("PENDING" if rrule else "COMPLETED")
