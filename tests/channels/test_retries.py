import json

import pytest

from nexus_site.features.channels.outbox import HOLD_LENGTH, Outbox
from nexus_site.ops.maintenance.backups.writing import write_backup
from nexus_site.ops.maintenance.restoring import restore_backup
from nexus_site.store.format import FORMAT_VERSION, format_item
from tests.support.app import on_both_back_ends

pytestmark = pytest.mark.usefixtures("clock")

PAGE = "/settings/notifications/"


@pytest.fixture
def hook(owner, web_server):
    owner.post(f"{PAGE}webhook/", {"url": web_server.serve("/hook", status=503)})
    return web_server


def warnings(api):
    listed = api.ok("GET", "notifications")["items"]
    return [each for each in listed if each["itemType"] == "DESTINATION"]


def test_a_failure_is_tried_again_at_doubling_intervals_under_one_id(hook, fire, wait):
    fire()
    for _ in range(16):
        wait(seconds=5)

    times = [int(request.headers["Webhook-Timestamp"]) for request in hook.requests]
    assert [time - times[0] for time in times] == [0, 10, 20, 40, 80]
    assert len({request.headers["Webhook-Id"] for request in hook.requests}) == 1


def test_a_lasting_failure_is_shown_once_and_cleared_by_a_success(api, owner, hook, fire, wait):
    fire()
    assert "Nexus will try again" in owner.get(PAGE).text
    assert warnings(api) == []

    for _ in range(6):
        wait(seconds=20)
    assert len(warnings(api)) == 1
    [toast] = [a["html"] for a in owner.get("/poll/").json()["alerts"] if "Webhook" in a["html"]]
    assert "503 Service Unavailable" in toast
    assert "Snooze" not in toast

    hook.serve("/hook")
    wait(minutes=5)
    assert "Webhook is failing" not in owner.get("/poll/").text
    assert "Service Unavailable" not in owner.get(PAGE).text


def test_trying_ends_after_six_hours(owner, hook, fire, wait):
    fire()
    wait(hours=5)
    wait(hours=1)
    wait(hours=1)

    assert len(hook.requests) == 3
    assert "Nexus will try again" not in owner.get(PAGE).text


@pytest.mark.parametrize("status", [302, 400, 401, 404])
def test_a_refusal_is_shown_at_once_and_not_tried_again(api, hook, fire, wait, status):
    hook.serve("/hook", status=status)

    fire()
    wait(hours=1)

    assert (len(hook.requests), len(warnings(api))) == (1, 1)


@pytest.mark.parametrize("header", ["120", "Mon, 22 Mar 2027 08:02:01 GMT"])
def test_retry_after_holds_back_later_messages_too(hook, fire, wait, header):
    hook.serve("/hook", status=429, Retry_After=header)
    fire("First")
    hook.serve("/hook")

    fire("Second")
    wait(seconds=118)
    assert len(hook.requests) == 1
    wait(seconds=2)

    titles = [json.loads(request.body)["data"]["title"] for request in hook.requests]
    assert titles == ["First", "First", "Second"]


@pytest.mark.parametrize("header", ["soon", "-5", "9" * 400, "Mon, 01 Jan 0000 00:00:00 GMT"])
def test_a_strange_retry_after_is_only_a_failure(owner, hook, fire, header):
    hook.serve("/hook", status=429, Retry_After=header)

    fire()

    assert "429 Too Many Requests" in owner.get(PAGE).text


@pytest.mark.parametrize(("method", "ending"), [("POST", "/complete"), ("DELETE", "")])
def test_what_has_been_dealt_with_is_not_sent_again(api, owner, hook, fire, wait, method, ending):
    api.ok(method, fire() + ending)

    wait(minutes=1)

    assert len(hook.requests) == 1
    assert "Nexus will try again" not in owner.get(PAGE).text


@on_both_back_ends
def test_an_outbox_outlives_the_worker_that_held_it(viewer, hook, fire, wait):
    hook.serve("/hook")
    assert Outbox(viewer, "webhook").take_hold()

    fire()
    assert hook.requests == []
    wait(seconds=HOLD_LENGTH.seconds)

    assert len(hook.requests) == 1
    assert list(Outbox(viewer, "webhook").waiting()) == []


def test_a_bug_in_a_sender_is_shown_and_not_retried(api, hook, fire, wait, monkeypatch, caplog):
    monkeypatch.setattr("nexus_site.features.channels.senders.webhook.send", lambda *_: 1 / 0)

    fire()
    wait(minutes=5)

    assert len(warnings(api)) == 1
    assert [record.message for record in caplog.records] == ["Sending by webhook failed."]


def test_a_restore_does_not_send_again_what_was_waiting(table, hook, fire, wait, tmp_path):
    table.put(format_item(FORMAT_VERSION))
    fire("Old")
    write_backup(table, backup := tmp_path / "backup.zip")
    hook.serve("/hook")
    wait(minutes=5)
    restore_backup(table, backup, overwrite=True)
    wait(minutes=1)
    fire("New")

    assert [b"Old" in each.body for each in hook.requests] == [True, True, False]
