"""Nothing is sent, or even offered, until the admin and the user have both agreed."""

import json
import re
from html import unescape

import pytest
import time_machine

from nexus_site.features.assistant.server import configured_server, is_model_on
from nexus_site.features.files.actions import add_file
from tests.export.life import exported
from tests.support.app import run_worker
from tests.support.model_server import KEY, outcome
from tests.support.task_imports import imported
from tests.support.users import new_viewer, signed_in


def controls(viewer, task_id):
    client = signed_in(viewer)
    palette = client.get("/palette/?q=out+until+five", headers={"HX-Request": "true"})
    return [
        "/plan/rearrange/" in client.get("/today/").text,
        "/plan/rearrange/" in palette.text,
        "suggest-steps" in client.get(f"/tasks/{task_id}/").text,
    ]


@pytest.fixture
def task_id(api):
    return api.ok("POST", "tasks", {"title": "Tax return"})["id"]


def test_without_a_server_no_control_shows(viewer, api, task_id):
    assert not any(controls(viewer, task_id))
    assert "/settings/model/" not in signed_in(viewer).get("/settings/assistant/").text
    assert api.send("POST", f"tasks/{task_id}/steps").status_code == 400


def test_nothing_is_sent_for_a_user_who_has_not_agreed(named_model, viewer, api, task_id):
    add_file(viewer, b"Please return the books within 14 days.", "letter.txt")
    api.send("PATCH", "preferences", {"modelConsent": configured_server().digest})

    assert api.send("POST", "rearrangements", {"text": "Out today"}).status_code == 400
    run_worker()
    assert not any(controls(viewer, task_id))
    assert named_model.bodies == []


@time_machine.travel("2027-03-22T09:00:00Z", tick=False)
def test_the_user_agrees_to_the_very_request_that_is_sent(named_model, viewer, api, task_id):
    client = signed_in(viewer)
    page = client.get("/settings/model/").text
    shown = [json.loads(unescape(it)) for it in re.findall(r"<pre[^>]*>(.*?)</pre>", page, re.S)]

    client.post("/settings/model/", {"server": re.search(r'"server" value="(\w+)', page)[1]})
    named_model.answers({"intents": []})
    outcome(api, "rearrangements", {"text": "Out until 4:30, move what you can"})

    assert named_model.url in page
    assert KEY not in page
    assert len(shown) == 4
    assert named_model.bodies[0] in shown
    assert all(controls(viewer, task_id))


@pytest.mark.parametrize("name", ["NEXUS_MODEL_URL", "NEXUS_MODEL"])
def test_another_server_asks_again(model, viewer, api, task_id, settings, name):
    seen, client = configured_server().digest, signed_in(viewer)
    asked = api.ok("POST", f"tasks/{task_id}/steps")

    setattr(settings, name, getattr(settings, name) + "/other")
    client.post("/settings/model/", {"server": seen})
    run_worker()

    assert model.bodies == []
    assert "The model is off" in api.ok("GET", f"model-requests/{asked['id']}")["message"]
    assert "off until you agree again" in client.get("/settings/assistant/").text


def test_switching_off_stops_what_waits(model, viewer, api, task_id):
    api.ok("POST", f"tasks/{task_id}/steps")

    signed_in(viewer).post("/settings/model/off/")
    run_worker()

    assert model.bodies == []


def test_an_import_neither_gives_nor_takes_consent(model, viewer, stranger):
    mine, theirs = exported(viewer), exported(stranger)

    for user, archive in ((stranger, mine), (viewer, theirs)):
        imported(user, "export.zip", archive, preferences="TAKE")
        user.refresh()

    assert (is_model_on(viewer), is_model_on(stranger)) == (True, False)


def test_a_masked_value_is_left_out_wherever_it_stands(model, api):
    facts = [
        {"label": "IBAN", "value": "DE89370400440532013000", "isMasked": True},
        {"label": "PIN", "value": "4711", "isMasked": True},
        {"label": "Branch", "value": "Harbour Street"},
    ]
    api.ok("POST", "spaces", {"title": "Bank", "facts": facts})
    words = "Pay de89 3704 0044 0532 0130 00 in Harbour Street. ".ljust(1990, ".")
    fields = {"title": "Change PIN 4711", "description": words + "DE89370400440532013000"}
    model.answers({"steps": []})

    outcome(api, f"tasks/{api.ok('POST', 'tasks', fields)['id']}/steps")

    assert model.sent["title"] == "Change PIN [masked]"
    assert model.sent["description"].startswith("Pay [masked] in Harbour Street.")
    assert model.sent["description"].endswith(".[masked]")


def test_the_admin_sees_whether_it_answers_and_never_the_key(named_model, table):
    client = signed_in(new_viewer("admin", is_admin=True))

    def checked():
        client.post("/admin/model/")
        run_worker()
        return client.get("/admin/model/").text

    named_model.refuses(401)
    refused = checked()
    named_model.answers({"status": "ok"})
    answered = checked()

    assert "refused the key" in refused
    assert "It answers" in answered
    assert named_model.url in answered
    assert KEY not in refused + answered
    assert named_model.sent == {}
