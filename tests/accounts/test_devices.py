import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client as HttpClient

from nexus_site.accounts import tokens
from nexus_site.accounts.devices import CalendarApp, ServerUrl
from nexus_site.core.connection import using_table
from nexus_site.lib.moments import utc_now
from tests.support.app import on_both_back_ends
from tests.support.dav import Dav, basic
from tests.support.tables import CountingTable, TableWrapper
from tests.support.users import signed_in, token_for

DEVICES = "/settings/devices/"


def values_in(response):
    return dict(re.findall(r'id="device-(\w+)" type="text" value="([^"]*)"', response.text))


@pytest.mark.parametrize(
    ("app", "step"),
    [
        ("ios", "Add CalDAV Account"),
        ("macos", "Other CalDAV Account"),
        ("android", "Login with URL and user name"),
        ("thunderbird", "Find Calendars"),
        ("other", "Choose the calendars to sync"),
    ],
)
def test_each_app_gets_its_steps_and_a_token_that_is_shown_once(viewer, settings, app, step):
    settings.NEXUS_URL = "https://nexus.example.org"
    browser, url = signed_in(viewer), f"{DEVICES}new/?client={app}"
    assert f'action="{url}"' in browser.get(url).text

    made = browser.post(url, {"name": "<i>Mine</i>"})

    values = values_in(made)
    assert (values["address"], values["user"]) == ("https://nexus.example.org/dav/", "owner")
    assert tokens.holder_of(values["token"]).user.id == viewer.user_id
    assert step in made.text
    assert "no-store" in made["Cache-Control"]
    listed = browser.get(DEVICES).text
    assert "Disconnect &lt;i&gt;Mine" in listed
    assert values["token"] not in listed
    assert "<i>" not in made.text + listed


def test_the_values_shown_lead_an_app_to_the_calendars_until_it_is_disconnected(viewer):
    browser = signed_in(viewer)
    values = values_in(browser.post(f"{DEVICES}new/?client=ios", {"name": "Phone"}))
    app = Dav(viewer)
    app.client = HttpClient(headers={"Authorization": basic(values["user"], values["token"])})
    address = urlsplit(values["address"]).path

    def follow(path, name):
        return app.properties(path, name).text(f"{name}/D:href")

    assert urlsplit(app.send("PROPFIND", "/.well-known/caldav")["Location"]).path == address
    home = follow(follow(address, "D:current-user-principal"), "C:calendar-home-set")
    offered = app.propfind(home, "D:displayname", depth=1)
    assert offered["plan"].text("D:displayname") == "Plan"
    assert offered["tasks"].text("D:displayname") == "Tasks"

    [disconnect] = re.findall(r'hx-post="([^"]+/disconnect/)"', browser.get(DEVICES).text)
    browser.post(disconnect)
    assert app.send("PROPFIND", address).status_code == 401


def test_no_token_is_made_without_a_name_or_for_an_unknown_app(viewer):
    browser = signed_in(viewer)

    assert browser.post(f"{DEVICES}new/?client=ios", {"name": " "}).status_code == 422
    assert browser.post(f"{DEVICES}new/?client=fax", {"name": "Fax"}).status_code == 404
    assert tokens.of_user(viewer.user_id) == []


def test_a_device_is_listed_from_its_making_until_it_is_disconnected(viewer):
    browser = signed_in(viewer)
    token_for(viewer)
    secret = tokens.create(viewer.user_id, "Phone", CalendarApp.IOS)
    assert "Not used yet" in browser.get(DEVICES).text

    tokens.holder_of(secret)
    listed = browser.get(DEVICES).text
    assert "Last used: Today" in listed

    [disconnect] = re.findall(r'hx-post="([^"]+/disconnect/)"', listed)
    browser.post(disconnect)
    assert tokens.holder_of(secret) is None
    assert "No device is connected" in browser.get(DEVICES).text


def test_use_is_noted_once_an_hour(viewer, table, monkeypatch):
    secret = tokens.create(viewer.user_id, "Phone", CalendarApp.IOS)
    later, counting = utc_now() + timedelta(minutes=61), CountingTable(table)

    with using_table(counting):
        tokens.holder_of(secret)
        tokens.holder_of(secret)
        monkeypatch.setattr(tokens, "utc_now", lambda: later)
        tokens.holder_of(secret)

    assert counting.calls == ["batch_get", "put", "batch_get", "batch_get", "put"]


@on_both_back_ends
def test_a_sync_under_way_does_not_bring_a_revoked_token_back(viewer, table):
    secret = tokens.create(viewer.user_id, "Phone", CalendarApp.IOS)
    [token] = tokens.of_user(viewer.user_id)

    class RevokingFirst(TableWrapper):
        def put(self, item, expect=None):
            tokens.revoke(viewer.user_id, token.id)
            super().put(item, expect)

    with using_table(RevokingFirst(table)):
        assert tokens.holder_of(secret)

    assert tokens.holder_of(secret) is None


@pytest.mark.parametrize(
    ("url", "warnings"),
    [
        ("http://127.0.0.1:8000", ["cannot reach"]),
        ("http://192.168.1.20:8000", ["not encrypted"]),
        ("https://nexus.example.org", []),
    ],
)
def test_the_page_warns_of_an_address_that_a_phone_cannot_use(viewer, settings, url, warnings):
    settings.NEXUS_URL = url

    page = signed_in(viewer).get(DEVICES).text

    assert re.findall("cannot reach|not encrypted", page) == warnings


def test_every_spelling_of_this_computer_is_known():
    own = ["localhost", "LOCALHOST.:80", "nexus.localhost", "127.0.1.1", "[::1]:8000", "0.0.0.0"]
    others = ["localhost.example.org", "nas", "10.0.0.2", "[2001:db8::1]"]

    assert [h for h in own + others if ServerUrl(f"https://{h}/dav/").is_this_computer] == own
