import re

import pytest
from django.test import Client

from nexus_site.accounts import users
from nexus_site.accounts.user import UserStatus
from nexus_site.features.channels.destination import destinations
from nexus_site.features.channels.devices import MAX_DEVICES
from nexus_site.lib.moments import utc_now
from tests.support.app import on_both_back_ends
from tests.support.push import Subscription, verified_claims
from tests.support.users import PASSWORD, signed_in

pytestmark = pytest.mark.usefixtures("clock")

PAGE = "/settings/notifications/"
FIREFOX = "Mozilla/5.0 (Android 15; Mobile; rv:140.0) Gecko/140.0 Firefox/140.0"


def subscribe(client, subscription, **fields):
    headers = {"User-Agent": FIREFOX, "HX-Request": "true"}
    return client.post(f"{PAGE}devices/", subscription.form | fields, headers=headers).status_code


@pytest.fixture
def device(owner, web_server):
    subscription = Subscription(web_server.serve("/push", status=201))
    assert subscribe(owner, subscription) == 204
    return subscription


@on_both_back_ends
def test_a_push_is_encrypted_for_the_device_and_signed_by_the_server(
    owner, device, fire, web_server
):
    reminder = fire("Tea & <b>cake</b> ☕")

    [request] = web_server.requests
    message = device.decrypt(request.body)
    assert (message["title"], message["url"]) == ("Tea & <b>cake</b> ☕", f"/{reminder}/")
    assert request.headers["Content-Encoding"] == "aes128gcm"
    assert request.headers["TTL"] == "86400"
    page = owner.get(PAGE).text
    claims = verified_claims(
        request.headers["Authorization"], re.search(r'data-push-key="(.+?)"', page)[1]
    )
    assert (claims["aud"], claims["sub"]) == (web_server.url, "mailto:nexus@example.com")
    assert 0 < claims["exp"] - utc_now().timestamp() <= 24 * 3600
    assert "Firefox on Android" in page


@pytest.mark.parametrize(
    ("url", "sender", "contact"),
    [
        ("https://nexus.example.org:8443", "nexus@localhost", "https://nexus.example.org:8443"),
        ("https://localhost:8443", "Nexus <me@example.org>", "mailto:me@example.org"),
        ("https://nas.local", "nexus@nas.local", "mailto:nexus@example.com"),
        ("https://192.168.1.4", "nexus@192.168.1.4", "mailto:nexus@example.com"),
        ("http://nas", "nexus@nas", "mailto:nexus@example.com"),
    ],
)
def test_the_contact_is_never_under_a_name_that_apple_refuses(
    owner, device, fire, web_server, settings, url, sender, contact
):
    key = owner.get("/push/key/").json()["key"]
    settings.NEXUS_URL, settings.DEFAULT_FROM_EMAIL = url, sender

    fire()

    assert verified_claims(web_server.requests[0].headers["Authorization"], key)["sub"] == contact


def test_the_widest_title_fits_what_a_push_service_must_take(device, fire, web_server):
    fire("😀" * 500)

    assert len(web_server.requests[0].body) <= 4096


def test_snooze_and_done_answer_the_reminder(api, owner, device, fire, wait, web_server):
    def press(name):
        actions = device.decrypt(web_server.requests[-1].body)["actions"]
        return owner.post(next(each["url"] for each in actions if each["action"] == name))

    reminder = fire()
    assert press("snooze").status_code == 204
    wait(minutes=9)
    assert len(web_server.requests) == 1
    wait(minutes=1)
    assert len(web_server.requests) == 2

    assert [press("done").status_code for _ in range(2)] == [204, 204]
    assert api.ok("GET", reminder)["status"] == "COMPLETED"


@pytest.mark.parametrize("status", [404, 410])
def test_a_dead_subscription_is_dropped(viewer, device, fire, web_server, status):
    web_server.serve("/push", status=status)

    fire()
    fire()

    assert len(web_server.requests) == 1
    assert list(destinations.every(viewer)) == []


@pytest.mark.parametrize("ending", ["sign out", "disable", "password elsewhere", "remove"])
def test_pushes_stop_with_the_sign_in_or_the_device(
    viewer, owner, device, fire, wait, api, web_server, ending
):
    api.ok("POST", "reminders", {"title": "Call", "triggerUtc": "2027-03-22T08:01:00Z"})
    if ending == "sign out":
        owner.post("/logout/")
    elif ending == "disable":
        users.change(viewer.user_id, lambda user: user.changed(status=UserStatus.DISABLED))
    elif ending == "password elsewhere":
        users.change(viewer.user_id, lambda user: user.with_password("another"))
    else:
        signed_in(viewer).post(f"{PAGE}{next(destinations.every(viewer)).id}/remove/")
        assert subscribe(owner, device, is_renewal="on") == 404

    wait(minutes=1)

    assert web_server.requests == []


def test_the_device_that_changes_the_password_keeps_its_pushes(owner, device, fire, web_server):
    new = "quite another test passphrase"
    form = {"current_password": PASSWORD, "password": new, "password_again": new}
    assert owner.post("/settings/password/", form).status_code == 204

    fire()

    assert len(web_server.requests) == 1


def test_a_renewed_subscription_replaces_the_old_one(owner, device, fire, web_server):
    assert subscribe(owner, Subscription(web_server.serve("/new")), is_renewal="on") == 204

    fire()

    assert [request.path for request in web_server.requests] == ["/new"]


def test_a_device_that_lapsed_can_renew_until_it_is_removed(
    viewer, owner, device, fire, web_server
):
    web_server.serve("/push", status=410)
    fire()
    renewed = Subscription(web_server.serve("/new"))

    assert signed_in(viewer).get("/push/key/").json() == {"key": None}
    assert owner.get("/push/key/").json()["key"] in owner.get(PAGE).text
    assert subscribe(owner, renewed, is_renewal="on") == 204
    fire()
    assert [request.path for request in web_server.requests] == ["/push", "/new"]

    signed_in(viewer).post(f"{PAGE}{next(destinations.every(viewer)).id}/remove/")
    assert owner.get("/push/key/").json() == {"key": None}
    assert subscribe(owner, renewed, is_renewal="on") == 404


def test_every_device_up_to_the_limit_gets_the_push(viewer, fire, web_server):
    statuses = [
        subscribe(signed_in(viewer), Subscription(web_server.serve(f"/{number}")))
        for number in range(MAX_DEVICES + 1)
    ]

    fire()

    assert statuses == [204] * MAX_DEVICES + [400]
    assert len({request.path for request in web_server.requests}) == MAX_DEVICES


@pytest.mark.parametrize("fault", [{"public_key": "AAAA"}, {"secret": "é"}, {"url": "ftp://x"}])
def test_an_unusable_subscription_is_refused(viewer, owner, web_server, fault):
    assert subscribe(owner, Subscription(web_server.url), **fault) == 400
    assert list(destinations.every(viewer)) == []


def test_the_service_worker_and_its_parts_are_served(table):
    response = Client().get("/sw.js")

    assert response["Content-Type"].startswith("text/javascript")
    parts = re.findall(r'"(/static/.+?\.js)"', response.text)
    assert {Client().get(part).status_code for part in parts} == {200}
