"""E-mail, ntfy and webhooks, from the settings page to the receiver."""

import hmac
import json
import re
from base64 import b64decode, b64encode

import pytest

from nexus_site.accounts import users

pytestmark = pytest.mark.usefixtures("clock")

PAGE = "/settings/notifications/"
TITLE = 'Tea\u2028Bcc: stranger@example.org & <b>"cake"</b> ☕'


def toast_of(response):
    return json.loads(response["HX-Trigger"])["nexus:toast"]["message"]


def test_e_mail_goes_out_once_it_is_switched_on(viewer, owner, fire, inbox):
    assert owner.post(f"{PAGE}email/").status_code == 400
    users.change(viewer.user_id, lambda user: user.changed(email="owner@example.org"))
    fire("Before")
    owner.post(f"{PAGE}email/")

    reminder = fire(TITLE)

    [mail] = inbox
    assert (mail["To"], mail["Bcc"]) == ("owner@example.org", None)
    assert mail["Subject"].strip() == TITLE.replace("\u2028", " ")
    assert '& <b>"cake"</b> ☕' in mail.get_content()
    assert f"http://nexus.example.org/{reminder}/" in mail.get_content()


def test_e_mail_is_tried_again_while_the_server_is_busy(viewer, owner, fire, wait, inbox):
    users.change(viewer.user_id, lambda user: user.changed(email="owner@example.org"))
    owner.post(f"{PAGE}email/")
    inbox.refusal = "451 Busy"
    fire()
    assert "error 451" in owner.get(PAGE).text
    inbox.refusal = None

    wait(seconds=10)

    assert len(inbox) == 1


@pytest.mark.parametrize("token", ["", "tk_secret"])
def test_ntfy_gets_json_at_its_root(owner, fire, web_server, settings, token):
    settings.NEXUS_URL = "http://nexus.example.org"
    owner.post(f"{PAGE}ntfy/", {"url": web_server.serve("/ntfy/") + "my-topic", "secret": token})

    reminder = fire(TITLE)

    [request] = web_server.requests
    content = json.loads(request.body)
    assert (content["topic"], content["title"]) == ("my-topic", TITLE)
    assert content["click"] == f"http://nexus.example.org/{reminder}/"
    assert request.headers["Authorization"] == (f"Bearer {token}" if token else None)


def test_a_webhook_is_signed_with_the_secret_on_the_page(owner, fire, web_server):
    owner.post(f"{PAGE}webhook/", {"url": web_server.serve("/old")})
    key = b64decode(re.search(r'"whsec_(.+?)"', owner.get(PAGE).text)[1])
    owner.post(f"{PAGE}webhook/", {"url": web_server.serve("/hook")})

    reminder = fire(TITLE)

    [request] = web_server.requests
    headers, content = request.headers, json.loads(request.body)
    signed = f"{headers['Webhook-Id']}.{headers['Webhook-Timestamp']}.".encode() + request.body
    signature = b64encode(hmac.digest(key, signed, "sha256")).decode()
    assert headers["Webhook-Signature"] == f"v1,{signature}"
    assert (content["id"], content["type"]) == (headers["Webhook-Id"], "notification")
    assert content["data"]["title"] == TITLE
    assert content["data"]["dueAt"] == "2027-03-22T08:00:01Z"
    assert reminder.endswith(content["data"]["itemId"])


def test_the_switch_stops_a_channel_and_keeps_its_settings(owner, fire, web_server):
    owner.post(f"{PAGE}webhook/", {"url": web_server.serve("/hook")})

    owner.post(f"{PAGE}webhook/switch/")
    fire("While off")
    owner.post(f"{PAGE}webhook/switch/", {"is_on": "on"})
    fire("While on")

    assert [json.loads(each.body)["data"]["title"] for each in web_server.requests] == ["While on"]


def test_a_test_shows_its_outcome(owner, web_server):
    owner.post(f"{PAGE}webhook/", {"url": web_server.serve("/hook", status=403)})
    assert "403 Forbidden" in toast_of(owner.post(f"{PAGE}webhook/test/"))
    assert "403 Forbidden" in owner.get(PAGE).text

    web_server.serve("/hook")

    assert toast_of(owner.post(f"{PAGE}webhook/test/")) == "Test sent to Webhook"
    assert "403 Forbidden" not in owner.get(PAGE).text
    assert json.loads(web_server.requests[-1].body)["type"] == "test"


def test_tests_cannot_be_used_to_flood_a_receiver(owner, web_server):
    owner.post(f"{PAGE}webhook/", {"url": web_server.serve("/hook")})

    statuses = [owner.post(f"{PAGE}webhook/test/").status_code for _ in range(21)]

    assert (statuses[-1], len(web_server.requests)) == (429, 20)


@pytest.mark.parametrize("channel", ["ntfy", "webhook"])
def test_the_guard_applies_on_saving_and_on_sending(owner, fire, web_server, settings, channel):
    form = {"url": web_server.serve("/topic")}
    assert owner.post(f"{PAGE}{channel}/", form).status_code == 204
    settings.NEXUS_ALLOW_PRIVATE_ADDRESSES = []

    fire()

    assert web_server.requests == []
    assert "private or reserved" in owner.get(PAGE).text
    assert "private or reserved" in owner.post(f"{PAGE}{channel}/", form).text


@pytest.mark.parametrize(
    ("path", "token", "words"), [("/", "", "with a topic"), ("/topic", "a\nb", "no spaces")]
)
def test_ntfy_settings_that_cannot_work_are_refused(owner, web_server, path, token, words):
    response = owner.post(f"{PAGE}ntfy/", {"url": web_server.url + path, "secret": token})

    assert response.status_code == 422
    assert words in response.text


def test_e_mail_asks_for_an_address_first(owner, inbox):
    assert '/settings/email/" data-open="main" aria-label="Set up E-mail"' in owner.get(PAGE).text
