from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from io import StringIO

import pytest
import time_machine
from django.core.management import call_command
from django.test import Client

from nexus_site.accounts import anonymous, throttle
from nexus_site.accounts.rate_limit import Allowances
from nexus_site.core.connection import using_table
from nexus_site.lib.errors import RateLimited
from tests.accounts.steps import NEW_PASSWORD, call_api, try_password
from tests.support.tables import CountingTable
from tests.support.users import token_for

HOME, ELSEWHERE = "192.0.2.1", "198.51.100.7"


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2027, 3, 22, 9, 0, 15, tzinfo=UTC), tick=False) as clock:
        yield clock


def guess(name, address):
    """A wrong try, without the cost of hashing. Returns whether it was let through."""
    with suppress(RateLimited):
        throttle.spend(throttle.for_password(name, address, None))
        return True
    return False


def test_after_eight_wrong_passwords_even_the_right_one_must_wait(viewer, clock):
    assert {try_password("owner", "wrong").status_code for _ in range(8)} == {422}
    refused = try_password("Owner")
    assert (refused.status_code, refused["Retry-After"]) == (429, "30")
    assert "Try again in 30 seconds" in refused.text
    clock.shift(30)
    assert try_password("owner").status_code == 302
    assert try_password("owner").status_code == 302


def test_guesses_sent_at_once_get_no_further(table):
    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(guess, ["owner"] * 24, [HOME] * 24)) == 8


def test_a_stranger_at_one_address_does_not_block_the_owner_at_another(viewer):
    assert sum(guess("owner", ELSEWHERE) for _ in range(50)) == 8
    assert try_password("owner", REMOTE_ADDR=HOME).status_code == 302


def test_one_address_cannot_try_name_after_name(table):
    assert sum(guess(f"name{n}", ELSEWHERE) for n in range(40)) == 30


def test_many_addresses_are_slowed_too_but_never_a_browser_that_has_signed_in(viewer):
    known = Client()
    try_password("owner", client=known)
    known.post("/logout/")
    assert sum(guess("owner", f"203.0.113.{n}") for n in range(40)) == 30
    assert try_password("owner").status_code == 429
    assert try_password("owner", client=known).status_code == 302


def test_a_browser_is_known_only_for_the_name_that_it_signed_in_with(viewer, stranger, client):
    try_password("stranger", client=client)
    for _ in range(8):
        guess("owner", "127.0.0.1")
    assert try_password("owner", client=client).status_code == 429


def test_passwd_lifts_every_block(viewer, monkeypatch):
    for name in ["owner"] * 8 + [f"name{n}" for n in range(30)]:
        guess(name, "127.0.0.1")
    monkeypatch.setattr("sys.stdin", StringIO(f"{NEW_PASSWORD}\r\n"))
    call_command("passwd", "owner", "--password-stdin")
    assert try_password("owner", NEW_PASSWORD).status_code == 302


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, ELSEWHERE, HOME),
        (1, f"203.0.113.9, {ELSEWHERE}", ELSEWHERE),
        (2, f"{ELSEWHERE}, 203.0.113.9", ELSEWHERE),
        (2, ELSEWHERE, HOME),
        (1, "unknown", HOME),
        (1, "2001:db8::1:2:3:4", "2001:db8::/64"),
        (1, f"::ffff:{ELSEWHERE}", ELSEWHERE),
    ],
)
def test_only_declared_proxies_are_believed(rf, settings, proxies, forwarded, address):
    settings.NEXUS_PROXIES = proxies
    request = rf.get("/", REMOTE_ADDR=HOME, headers={"X-Forwarded-For": forwarded})
    assert anonymous.address_of(request) == address


def test_the_rate_limit_is_for_one_user_and_one_minute(viewer, stranger, settings, clock):
    settings.NEXUS_RATE_LIMIT = 3
    first, second = token_for(viewer), token_for(viewer)
    assert [call_api(token).status_code for token in (first, second, first)] == [200] * 3
    refused = call_api(second)
    assert (refused.json()["error"], refused["Retry-After"]) == ("RATE_LIMITED", "45")
    assert call_api(token_for(stranger)).status_code == 200
    clock.shift(45)
    assert call_api(first).status_code == 200


def test_processes_share_one_allowance_with_few_calls_to_the_table(table, settings):
    settings.NEXUS_RATE_LIMIT = 600
    processes, allowed = [Allowances() for _ in range(3)], 0
    with using_table(counting := CountingTable(table)):
        for process in processes * 400:
            with suppress(RateLimited):
                process.spend("someone")
                allowed += 1
    assert allowed == 600
    assert (counting.calls.count("put"), counting.calls.count("get")) == (20, 23)
