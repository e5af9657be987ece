from datetime import timedelta

import pytest
import time_machine
from django.test import Client

from nexus_site.accounts import users
from nexus_site.accounts.sessions import SessionStore
from nexus_site.features.polling.receipts import RECEIPT_LIFETIME
from nexus_site.lib.moments import utc_now
from notes_app.actions import create_note
from tests.support.users import signed_in


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


@pytest.fixture
def receipt(client):
    return client.get("/poll/")["Nexus-Receipt"]


def status(client, receipt):
    return client.get("/poll/", {"receipt": receipt}).status_code


def test_a_receipt_stands_until_an_item_changes(client, receipt, viewer):
    assert status(client, receipt) == 204
    create_note(viewer, title="News")
    assert status(client, receipt) == 200


def test_a_change_of_preferences_is_heard_at_once(client, receipt, viewer):
    preferences = viewer.preferences.changed(default_tzid="Asia/Tokyo")
    users.change(viewer.user_id, lambda user: user.changed(preferences=preferences))
    assert status(client, receipt) == 200


def test_a_receipt_holds_only_unaltered_and_in_its_own_session(client, receipt, viewer, stranger):
    assert status(Client(), receipt) == 302
    assert status(signed_in(viewer), receipt) == status(signed_in(stranger), receipt) == 200
    for altered in (receipt.replace(viewer.user_id, stranger.user_id), receipt[:-1], "é:\0:"):
        assert status(client, altered) == 200


def test_an_ended_session_is_noticed_at_once(client, receipt):
    SessionStore().delete(client.cookies["sessionid"].value)
    assert status(client, receipt) == 302


def test_a_receipt_expires(client, receipt):
    with time_machine.travel(utc_now() + RECEIPT_LIFETIME + timedelta(seconds=1)):
        assert status(client, receipt) == 200
