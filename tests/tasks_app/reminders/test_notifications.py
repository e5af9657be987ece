from datetime import datetime, timedelta

import pytest

from nexus_site.core.notifications import Notice, notify
from nexus_site.core.use_case import use_case
from tasks_app.repositories.reminders import reminders
from tests.support.users import signed_in

NINE = "2027-03-22T09:00:00Z"


def test_the_list_is_by_firing_time_marks_the_late_and_pages(api, viewer, remind, fired_by):
    remind(title="Punctual")
    fired_by(NINE)
    remind("2020-01-01T09:00:00Z", title="<i>Belated</i>")
    assert fired_by("2027-03-22T09:01:00Z") == [NINE, "2020-01-01T09:00:00Z"]

    page = signed_in(viewer).get("/notifications/?show=1").text
    assert all(words in page for words in ("&lt;i&gt;Belated", "Late: due 1 Jan 2020", "show=51"))
    assert "Punctual" not in page


def test_marking_all_seen_clears_the_mark_and_leaves_the_reminders(api, viewer, remind, fired_by):
    paths, client = [remind(), remind()], signed_in(viewer)
    fired_by(NINE)
    assert "Notifications, 2 new" in client.get("/reminders/").text

    client.post("/notifications/seen/")
    assert 'news-mark" role' not in client.get("/notes/").text
    assert [api.ok("GET", path)["version"] for path in paths] == [1, 1]


def test_an_old_notification_does_not_answer_for_the_next_repeat(api, remind, fired_by):
    path = remind(rrule="FREQ=DAILY")
    fired_by(NINE)
    address = f"notifications/{api.ok('GET', 'notifications')['items'][0]['id']}"
    api.ok("POST", f"{address}/done")
    api.ok("POST", f"{address}/done")

    assert api.send("POST", f"{address}/snooze", {"until": "2027-04-01"}).status_code == 400
    assert api.ok("GET", path)["triggerUtc"] == "2027-03-23T09:00:00Z"


def test_the_list_keeps_the_notification_of_a_deleted_item(api, viewer, remind, fired_by):
    path = remind(title="Gone")
    fired_by(NINE)
    api.ok("DELETE", path)

    page = signed_in(viewer).get("/notifications/").text
    assert '<span class="row__title">Gone</span>' in page
    assert ">Deleted<" in page


@pytest.mark.parametrize(("fired_at", "guards"), [("09:00:00", 0), ("09:30:00", 1)])
def test_only_a_late_one_needs_a_guard_and_neither_is_told_twice_or_logged(
    api, viewer, table, clock, remind, fired_by, fired_at, guards
):
    reminder = reminders.get(viewer, remind().removeprefix("reminders/"))
    due = datetime.fromisoformat(NINE)
    assert len(fired_by(f"2027-03-22T{fired_at}Z")) == 1
    api.ok("POST", "notifications/seen")

    clock.shift(timedelta(days=2))
    use_case(notify)(viewer.refreshed(), reminder, Notice("Call"), due)

    assert [each["isSeen"] for each in api.ok("GET", "notifications")["items"]] == [True]
    assert sum(item["SK"].startswith("NOTIFIED#") for item in table.scan()) == guards
    logged = {item["type"] for each in api.ok("GET", "changes")["items"] for item in each["items"]}
    assert logged == {"REMINDER"}
