from datetime import timedelta

import pytest
import time_machine
from django.test import Client

from nexus_site.accounts import users
from nexus_site.accounts.sessions import SessionStore
from nexus_site.lib.moments import utc_now
from nexus_site.workspace.quiet_polls import RECEIPT_LIFETIME
from notes_app.actions import create_note
from tests.support.users import signed_in


@pytest.fixture
def client(account):
    return signed_in(account)


@pytest.fixture
def receipt(client):
    return client.get("/pulse/")["Nexus-Receipt"]


def status(client, receipt):
    return client.get("/pulse/", {"receipt": receipt}).status_code


def test_a_receipt_stands_until_an_item_changes(client, receipt, account):
    assert status(client, receipt) == 204
    create_note(account, title="News")
    assert status(client, receipt) == 200


def test_a_change_of_preferences_is_heard_at_once(client, receipt, account):
    preferences = account.preferences.changed(default_tzid="Asia/Tokyo")
    users.change(account.user_id, lambda user: user.changed(preferences=preferences))
    assert status(client, receipt) == 200


def test_a_receipt_holds_only_unaltered_and_in_its_own_session(client, receipt, account, stranger):
    assert status(Client(), receipt) == 302
    assert status(signed_in(account), receipt) == status(signed_in(stranger), receipt) == 200
    for altered in (receipt.replace(account.user_id, stranger.user_id), receipt[:-1], "é:\0:"):
        assert status(client, altered) == 200


def test_an_ended_session_is_noticed_at_once(client, receipt):
    SessionStore().delete(client.cookies["sessionid"].value)
    assert status(client, receipt) == 302


def test_a_receipt_expires(client, receipt):
    with time_machine.travel(utc_now() + RECEIPT_LIFETIME + timedelta(seconds=1)):
        assert status(client, receipt) == 200
