"""Whatever fails, the user is told why and keeps what they typed."""

import json

import pytest
from django.test import Client

from nexus_site.store.errors import Unavailable
from tests.support.users import signed_in

HTMX = {"HX-Request": "true", "HX-Target": "panel"}
TYPED = {"title": "Plan", "body": "my <precious> text", "color": "blue"}
KEPT = "my &lt;precious&gt; text</textarea>"


def toast_in(response):
    assert response["HX-Reswap"] == "none"
    return json.loads(response["HX-Trigger"])["nexus:toast"]


def fail_with(error):
    def fail(*args, **kwargs):
        raise error

    return fail


def test_a_refusal_is_a_toast_or_a_page(client, note):
    missing = client.post("/notes/gone/edit/", TYPED, headers=HTMX)
    assert missing.status_code == 404
    assert "deleted" in toast_in(missing)["message"]
    assert KEPT in client.post("/notes/gone/edit/", TYPED).text
    assert client.post(f"/notes/{note.id}/color/", {"color": "puce"}).status_code == 400


@pytest.mark.parametrize("operation", ["batch_get", "transact"], ids=["signing in", "saving"])
def test_a_table_that_is_down_gives_a_503_and_a_way_to_retry(client, table, monkeypatch, operation):
    client.raise_request_exception = False
    monkeypatch.setattr(table, operation, fail_with(Unavailable()))
    partial = client.post("/notes/new/", TYPED, headers=HTMX)
    assert partial.status_code == 503
    assert "try again" in toast_in(partial)["message"]

    whole = client.post("/notes/new/", TYPED)
    assert whole.status_code == 503
    assert KEPT in whole.text
    monkeypatch.undo()
    assert client.post("/notes/new/", dict(whole.context["retry"])).status_code == 303


def test_a_password_is_never_sent_back(client):
    response = client.post("/nowhere/", {"username": "owner", "new_password": "hush hush"})
    assert "owner</textarea>" in response.text
    assert "hush hush" not in response.text


def test_an_unexpected_error_shows_nothing_of_itself(client, table, monkeypatch):
    client.raise_request_exception = False
    monkeypatch.setattr(table, "transact", fail_with(RuntimeError("inner workings")))
    response = client.post("/notes/new/", TYPED)
    assert response.status_code == 500
    assert KEPT in response.text
    assert "inner workings" not in response.text


def test_an_expired_sign_in_never_replaces_a_form(table):
    client = Client()
    assert toast_in(client.post("/notes/new/", TYPED, headers=HTMX))["link"]["url"] == "/login/"
    assert KEPT in client.post("/notes/new/", TYPED).text
    assert client.get("/notes/", headers=HTMX)["HX-Redirect"] == "/login/?next=/notes/"
    refresh = client.get("/notes/", headers=HTMX | {"HX-Trigger": "refresh-main"})
    assert refresh.status_code == 401


def test_a_csrf_failure_keeps_the_text_but_offers_no_way_to_send_it(viewer):
    response = signed_in(viewer, enforce_csrf_checks=True).post("/notes/new/", TYPED)
    assert response.status_code == 403
    assert KEPT in response.text
    assert "<form" not in response.text


def test_a_body_too_large_to_read_is_refused_in_words(client, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    response = client.post("/notes/new/", TYPED)
    assert response.status_code == 400
    assert "too large" in response.text
