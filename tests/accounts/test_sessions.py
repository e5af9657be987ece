from datetime import timedelta

import pytest
import time_machine
from django.contrib import auth
from django.test import Client

from nexus_site.core.connection import using_table
from nexus_site.lib.moments import utc_now
from nexus_site.store import Unavailable
from tests.accounts.steps import HTMX, call_api, is_signed_in, try_password
from tests.support.tables import CountingTable, TableWrapper
from tests.support.users import PASSWORD, token_for


class Unreachable(TableWrapper):
    def forward(self, name, *arguments):
        raise Unavailable("no answer")


def test_a_name_signs_in_whatever_its_case(viewer, client):
    assert try_password(" OWNER", client=client)["Location"] == "/"
    assert auth.get_user(client).pk == viewer.user_id


@pytest.mark.parametrize("name", ["owner", "nobody", "x" * 5000, "\0", "#", "\u202e"])
def test_a_wrong_name_or_password_is_refused(viewer, client, name):
    assert try_password(name, "not the password", client).status_code == 422
    assert not is_signed_in(client)


@pytest.mark.parametrize(
    ("wanted", "landing"),
    [("/notes/?tag=a", "/notes/?tag=a"), ("//example.org/", "/"), ("logout", "/"), ("/%0Aa", "/")],
)
def test_signing_in_leads_only_to_our_own_pages(viewer, client, wanted, landing):
    form = {"username": "owner", "password": PASSWORD}
    assert client.post(f"/login/?next={wanted}", form)["Location"] == landing


def test_a_page_costs_one_batch_read_and_no_write(table, as_owner):
    # The first page fills the sidebar's cache.
    as_owner.get("/settings/")
    with using_table(counting := CountingTable(table)):
        assert is_signed_in(as_owner)
    assert counting.calls == ["batch_get"]


def test_the_api_and_the_health_check_ignore_a_session(table, viewer, as_owner):
    token = token_for(viewer)
    with using_table(counting := CountingTable(table)):
        assert as_owner.get("/api/v1/users/me/bootstrap").status_code == 401
        assert as_owner.get("/healthz").status_code == 200
        assert call_api(token, "preferences").status_code == 200
    assert counting.calls == ["get", "batch_get", "get"]


def test_the_table_holds_no_secret_that_would_sign_in(table, viewer, as_owner):
    secrets = [token_for(viewer), as_owner.cookies["sessionid"].value]
    stored = repr(list(table.scan()))
    assert "argon2id" in stored
    assert PASSWORD not in stored
    assert not any(secret.rpartition("_")[2] in stored for secret in secrets)


def test_a_secret_works_only_as_what_it_is_and_for_whom_it_is(viewer, stranger, as_owner):
    session_key = as_owner.cookies["sessionid"].value
    assert call_api(f"nexus_{session_key}").status_code == 401
    as_owner.cookies["sessionid"] = session_key.replace(viewer.user_id, stranger.user_id)
    assert not is_signed_in(as_owner)


def test_signing_out_ends_the_session_on_the_server(as_owner):
    copy = Client()
    copy.cookies["sessionid"] = as_owner.cookies["sessionid"].value
    assert is_signed_in(copy)
    as_owner.post("/logout/")
    assert not is_signed_in(copy)


def test_a_session_lasts_for_thirty_days_from_its_last_use(as_owner):
    start = utc_now()
    for days, is_alive in [(29, True), (58, True), (89, False)]:
        with time_machine.travel(start + timedelta(days=days)):
            assert is_signed_in(as_owner) == is_alive


def test_htmx_is_never_handed_the_sign_in_page(table, client):
    write = client.post("/settings/", {"theme": "dark"}, headers=HTMX)
    assert (write.status_code, write["HX-Reswap"]) == (401, "none")
    assert client.get("/settings/", headers=HTMX)["HX-Redirect"] == "/login/?next=/settings/"
    part = HTMX | {"HX-Target": "tray-contents", "HX-Current-URL": "http://testserver/today/"}
    assert client.get("/blocks/tray/", headers=part)["HX-Redirect"] == "/login/?next=/today/"


def test_an_unreachable_table_is_a_503_and_signs_nobody_out(table, as_owner):
    with using_table(Unreachable(table)):
        assert as_owner.get("/settings/").status_code == 503
        assert try_password("owner", client=as_owner).status_code == 503
    assert is_signed_in(as_owner)
