from datetime import timedelta

import pytest
import time_machine
from django.test import Client

from nexus_site.accounts import tokens
from nexus_site.lib.moments import utc_now
from tests.support.dav import basic
from tests.support.users import PASSWORD, signed_in


@pytest.fixture
def clock():
    with time_machine.travel(utc_now(), tick=False) as clock:
        yield clock


def ask(authorization="", **environ):
    return Client(**environ).generic("PROPFIND", "/dav/", headers={"Authorization": authorization})


def test_only_a_name_with_its_own_token_signs_in(dav, stranger):
    refused = [
        "",
        "Basic",
        "Basic é",
        "Basic abc",
        f"Bearer {dav.token}",
        basic("owner", ""),
        basic("owner", PASSWORD),
        basic("stranger", dav.token),
        basic("nobody", dav.token),
    ]

    for response in map(ask, refused):
        assert response.status_code == 401
        assert response["WWW-Authenticate"].startswith("Basic ")
    assert ask(basic("Owner", f"{dav.token}\n")).status_code == 207


def test_a_session_is_no_sign_in(viewer):
    assert signed_in(viewer).generic("PROPFIND", "/dav/").status_code == 401


def test_guessing_must_wait_even_with_the_right_token(dav, clock):
    assert {ask(basic("owner", f"guess {n}")).status_code for n in range(8)} == {401}

    response = ask(basic("owner", dav.token))

    assert (response.status_code, response["Retry-After"]) == (429, "30")
    assert ask(basic("owner", dav.token), REMOTE_ADDR="192.0.2.7").status_code == 207
    assert Client().post("/login/", {"username": "owner", "password": PASSWORD}).status_code == 302
    clock.shift(timedelta(seconds=30))
    assert ask(basic("owner", dav.token)).status_code == 207


def test_guessing_across_names_must_wait(table, clock):
    statuses = [ask(basic(f"user{n}", "guess")).status_code for n in range(31)]

    assert statuses == [401] * 30 + [429]


def test_a_revoked_device_slows_only_itself(viewer, dav, clock):
    revoked = tokens.create(viewer.user_id, "Old phone")
    [old] = [token for token in tokens.of_user(viewer.user_id) if token.name == "Old phone"]
    tokens.revoke(viewer.user_id, old.id)

    statuses = [ask(basic("owner", revoked)).status_code for _ in range(10)]

    assert statuses == [401] * 8 + [429] * 2
    assert ask(basic("owner", dav.token)).status_code == 207


def test_asking_without_credentials_is_no_failed_try(dav):
    assert {ask().status_code for _ in range(32)} == {401}
    assert ask(basic("owner", dav.token)).status_code == 207


def test_the_rate_limit_is_shared_with_the_api(dav, api, settings, clock):
    settings.NEXUS_RATE_LIMIT = 2
    api.ok("GET", "notes")

    first, second = dav.get("/dav/"), dav.get("/dav/")

    assert (first.status_code, second.status_code) == (200, 503)
    clock.shift(timedelta(seconds=int(second["Retry-After"])))
    assert dav.get("/dav/").status_code == 200
