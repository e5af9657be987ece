from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from nexus_site.accounts import users
from tests.accounts.steps import NEW_PASSWORD, call_api, is_signed_in, try_password


@pytest.fixture
def nexus(table, monkeypatch):
    def run(*words, stdin=f"{NEW_PASSWORD}\n"):
        monkeypatch.setattr("sys.stdin", StringIO(stdin))
        call_command(*words, stdout=(out := StringIO()))
        return out.getvalue()

    return run


def test_adduser_and_token_lead_to_the_api(nexus):
    nexus("adduser", "admin", "--admin", "--timezone", "asia/tokyo", "--password-stdin")
    [token] = nexus("token", "admin").splitlines()
    started = call_api(token).json()
    assert (started["user"]["isAdmin"], started["preferences"]["defaultTzid"]) == (
        True,
        "Asia/Tokyo",
    )
    assert users.has_admin()


@pytest.mark.parametrize("command", ["passwd", "changepassword"])
def test_setting_a_password_ends_sessions(nexus, as_owner, command):
    nexus(command, "owner")
    assert not is_signed_in(as_owner)
    assert try_password("owner", NEW_PASSWORD).status_code == 302


def test_djangos_createsuperuser_makes_a_real_admin(nexus):
    nexus("createsuperuser", "admin")
    assert users.named("admin").can_administer


@pytest.mark.parametrize(
    ("words", "stdin", "message"),
    [
        (["adduser", "Owner"], NEW_PASSWORD, "name is taken"),
        (["adduser", "new", "--timezone", "Mars"], NEW_PASSWORD, "time zone name"),
        (["adduser", "new"], "", "No password"),
        (["passwd", "owner"], "short", "too short"),
        (["passwd", "nobody"], NEW_PASSWORD, "no user named"),
        (["token", "nobody"], "", "no user named"),
    ],
)
def test_a_mistake_is_named(nexus, viewer, words, stdin, message):
    with pytest.raises(CommandError, match=message):
        nexus(*words, stdin=stdin)
