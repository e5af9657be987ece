from datetime import timedelta

import pytest

from nexus_site.core.connection import using_table
from nexus_site.core.notifications import UNSEEN_COUNT
from nexus_site.core.use_case import use_case
from nexus_site.features.polling.views import MAX_ALERTS
from tasks_app.repositories.reminders import reminders
from tests.support.tables import CountingTable
from tests.support.users import signed_in

NINE = "2027-03-22T09:00:00Z"


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


def poll(client):
    return client.get("/poll/").json()


def test_the_page_is_told_when_to_ask_and_asks_often_until_the_worker_acts(
    client, viewer, remind, clock, fired_by
):
    quiet = {"revision": 0, "userVersion": 1, "nextDueInMs": None, "alerts": []}
    head = viewer.refreshed().revision
    assert poll(client) == quiet | {"state": f"{head.epoch}.0.{head.sign_in_stamp}:1"}
    remind()
    assert poll(client).items() >= {"revision": 1, "nextDueInMs": 3_600_000}.items()

    clock.shift(timedelta(hours=1, seconds=1))
    assert poll(client)["nextDueInMs"] < 1000
    fired_by("2027-03-22T09:00:02Z")
    assert (len(poll(client)["alerts"]), poll(client)["nextDueInMs"]) == (1, None)


def test_the_page_stops_hurrying_when_no_worker_runs(client, remind, clock):
    remind("2027-03-22T07:00:00Z")
    assert poll(client)["nextDueInMs"] < 1000

    clock.shift(timedelta(seconds=30))
    assert poll(client)["nextDueInMs"] is None


def test_an_idle_poll_costs_one_batch_read(client, remind, fired_by, table):
    remind(rrule="FREQ=HOURLY")
    fired_by(NINE)
    first = poll(client)

    counting = CountingTable(table)
    with using_table(counting):
        assert poll(client) == first
    assert (len(first["alerts"]), counting.calls) == (1, ["batch_get"])


def test_a_few_alerts_show_as_text_and_only_to_their_owner(client, stranger, remind, fired_by):
    for _ in range(MAX_ALERTS + 1):
        remind(title="<b>Call</b>")
    fired_by(NINE)

    alerts = poll(client)["alerts"]
    assert len(alerts) == MAX_ALERTS
    assert all("&lt;b&gt;Call" in alert["html"] for alert in alerts)
    assert poll(signed_in(stranger))["alerts"] == []


def test_closing_a_toast_leaves_its_reminder_alone(client, api, remind, fired_by):
    path = remind()
    fired_by(NINE)
    [notification] = api.ok("GET", "notifications")["items"]

    client.post(f"/alerts/{notification['id']}/close/")
    assert (poll(client)["alerts"], api.ok("GET", path)["version"]) == ([], 1)


def test_an_alert_whose_item_is_gone_is_settled(client, viewer, remind, fired_by):
    reminder_id = remind().removeprefix("reminders/")
    fired_by(NINE)
    viewer.refresh()
    use_case(lambda work: work.delete(reminders.get(work, reminder_id)))(viewer)

    assert poll(client)["alerts"] == []
    viewer.refresh()
    assert viewer.revision.count(UNSEEN_COUNT) == 0
