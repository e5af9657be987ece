"""Secrets are stored encrypted, follow a change of key, and are all that a lost key costs."""

import shutil

import pytest
from django.core.management import CommandError
from django.test import Client
from django.urls import reverse

from calendar_app.actions.calendars import create_calendar, delete_calendar, edit_calendar
from calendar_app.repositories import calendars
from calendar_app.subscriptions.actions import refresh_now, status_of
from nexus_site import environment
from nexus_site.accounts import sessions, tokens, users
from nexus_site.accounts.lost_secrets import lost_secrets
from nexus_site.core.actor import Scope
from nexus_site.core.viewer import Viewer
from nexus_site.features.channels import actions as channels
from nexus_site.features.channels.destination import Channel, destinations
from nexus_site.features.channels.senders.push import public_key
from nexus_site.lib.encryption import encrypt, hidden_address
from nexus_site.store import Key
from nexus_site.store.format import stored_format
from tests.accounts.steps import HTMX, call_api, form_state, is_signed_in, try_password
from tests.export.life import exported, import_file, members
from tests.maintenance.format_1 import FOLDER
from tests.maintenance.test_format_1 import EXPECTED
from tests.support.app import run_worker
from tests.support.ical import vcalendar
from tests.support.users import new_viewer, signed_in

TOKEN, PUBLISHED = EXPECTED["secrets"]["token"], EXPECTED["secrets"]["published"]
FEED = "https://me:feed-password@feed.invalid/a.ics"
SECRETS = ["feed-password", "feed.invalid", "hook.invalid", "made up", "PRIVATE KEY", PUBLISHED]
NEW_KEY = "another secret key, made up for the tests"


def found_in(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".zip"]
    held = [path.read_bytes() for path in files if "imports" not in path.parts]
    for path in folder.rglob("*.zip"):
        held += members(path.read_bytes()).values()
    return [secret for secret in SECRETS if any(secret.encode() in each for each in held)]


def feed_of(viewer):
    return next(each for each in calendars.every(viewer) if each.name == "Feed")


def published_id(viewer):
    return next(each.id for each in calendars.every(viewer) if each.name == "club")


@pytest.fixture
def old_site(clock, move_to, tmp_path):
    shutil.copytree(FOLDER / "data", tmp_path / "site")
    return move_to("site")


@pytest.fixture
def without_key(site, nexus, move_to, settings, tmp_path):
    """What `restore` said on a machine with another secret key."""
    nexus("backup", tmp_path / "out.zip")
    settings.SECRET_KEY = NEW_KEY
    move_to("new")
    return nexus("restore", tmp_path / "out.zip")


def test_an_upgrade_leaves_no_secret_in_clear_not_even_in_its_backup(old_site, nexus, tmp_path):
    feed = next(item for item in old_site.scan() if "feedUrl" in item)
    prior = {"PK": feed["PK"], "SK": f"PRIOR#{feed['id']}#1", "entityType": "PRIOR", "item": feed}
    old_site.put(prior)
    assert found_in(tmp_path / "site") == SECRETS

    nexus("upgrade")

    assert list((tmp_path / "site" / "backups").glob("*.zip")) != []
    assert found_in(tmp_path / "site") == []
    assert calendars.decode(old_site.get(Key.of(prior))["item"]).feed_url == FEED


def test_what_is_written_later_is_encrypted_too(owner, tmp_path, nexus):
    edit_calendar(owner, feed_of(owner).id, None, name="Renamed")
    delete_calendar(owner, create_calendar(owner, name="Gone", feed_url=f"{FEED}?2").id)
    channels.set_up(owner, Channel.NTFY, url="https://hook.invalid/topic", secret="made up")
    assert call_api(TOKEN, "search?q=renamed").status_code == 200
    nexus("backup", tmp_path / "site" / "out.zip")

    assert found_in(tmp_path / "site") == []
    assert destinations.get(owner, "ntfy").secret == "made up"


def test_the_backup_of_an_upgrade_leads_back_to_format_1(old_site, nexus, settings):
    def contents():
        items = (item for item in old_site.scan() if item["SK"] not in ("WORKER", "BACKUP"))
        return {Key.of(item): item | {"epoch": None} for item in items}

    before, key = contents(), settings.SECRET_KEY
    nexus("upgrade")
    [backup] = settings.NEXUS_BACKUP_DIR.glob("*.zip")
    settings.SECRET_KEY = NEW_KEY
    with pytest.raises(CommandError, match="needs the secret key"):
        nexus("restore", backup, "--overwrite", "--keep-format")
    assert stored_format(old_site) == 2

    settings.SECRET_KEY = key
    nexus("restore", backup, "--overwrite", "--keep-format")

    assert contents() == before


def test_the_api_hides_addresses_and_gives_no_secret_to_a_token_that_only_reads(owner):
    assert call_api(TOKEN, f"calendars/{feed_of(owner).id}").json()["feedUrl"] == (
        "https://feed.invalid/…"
    )
    assert "feed-password" not in call_api(TOKEN, "calendars").text
    reading = tokens.create(owner.user_id, "Report", scope=Scope.READ)
    path = f"calendars/{published_id(owner)}/publication"
    assert PUBLISHED in call_api(TOKEN, path).text
    assert call_api(reading, path).json()["url"] == "http://testserver/…"


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("webcal://a:b@c@host:8443/private/x.ics?key=1", "webcal://host:8443/…"),
        ("https://host?key=1", "https://host/…"),
        ("https://host/me@example.org/private", "https://host/…"),
        ("no address", "…"),
        ("", ""),
    ],
)
def test_a_hidden_address_names_only_its_server(address, shown):
    assert hidden_address(address) == shown


def test_a_stolen_secret_is_not_decrypted_for_whoever_enters_it(owner):
    stolen = encrypt("made up").decode()
    channels.set_up(owner, Channel.NTFY, url="https://hook.invalid/topic", secret=stolen)

    assert destinations.get(owner, "ntfy").secret == stolen


def test_an_export_has_no_address_and_importing_it_loses_none(owner):
    create_calendar(owner, name="Second", feed_url="https://feed.invalid/private-path.ics")
    archive, mover = exported(owner), new_viewer("mover")
    everything = b"".join(members(archive).values())
    assert b"private-path" not in everything

    for viewer in (owner, mover):
        import_file(viewer, archive)
        viewer.refresh()
    assert (feed_of(owner).feed_url, lost_secrets(owner)) == (FEED, [])
    assert sorted(lost.label for lost in lost_secrets(mover)) == [
        "Enter the address of the subscription “Feed”",
        "Enter the address of the subscription “Second”",
    ]


def test_a_new_key_takes_over_and_the_old_one_can_then_go(owner, nexus, settings):
    edit_calendar(owner, feed_of(owner).id, None, color="red")
    browser, pushes_with = signed_in(owner), public_key()
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = NEW_KEY, [settings.SECRET_KEY]
    assert feed_of(owner).feed_url == FEED
    assert sessions.signed_in(users.named("owner")) != []
    assert is_signed_in(browser)

    assert "secrets of 5 item(s)" in nexus("upgrade")
    assert "item(s)" not in nexus("upgrade")
    settings.SECRET_KEY_FALLBACKS = []

    assert (feed_of(owner).feed_url, public_key()) == (FEED, pushes_with)
    assert lost_secrets(owner) == []
    assert is_signed_in(browser)


def test_the_generated_key_is_a_fallback_once_a_variable_replaces_it(tmp_path, monkeypatch):
    generated = environment.secret_key("sqlite", tmp_path)
    assert environment.earlier_secret_keys(generated, tmp_path) == []
    monkeypatch.setenv("NEXUS_SECRET_KEY_FALLBACKS", "one, two")

    assert environment.earlier_secret_keys("new", tmp_path) == ["one", "two", generated]


def test_a_restore_without_the_key_lists_what_is_lost_and_the_rest_works(without_key, nexus):
    assert without_key.splitlines()[2:] == [
        "  owner: Enter the webhook's address, and give its receiver the new signing secret",
        "  owner: “club” is still published. To see its address, replace it",
        "  owner: Enter the address of the subscription “Feed”",
        "  Everyone: turn push notifications on again, on each device",
    ]
    assert call_api(TOKEN).status_code == 200
    assert Client().get(f"/published/{PUBLISHED}.ics").status_code == 200
    assert nexus("check-data") == "No problems found.\n"
    try_password("owner", client=(browser := Client()))
    assert "need entering again. See Settings" in browser.get("/", follow=True).text
    assert "subscription “Feed”" in browser.get("/settings/notifications/").text
    for lost in lost_secrets(Viewer.load(users.named("owner").id)):
        assert browser.get(lost.url).status_code == 200


def test_what_is_lost_can_be_entered_again(without_key, web_server):
    owner = Viewer.load(users.named("owner").id)
    browser, feed = signed_in(owner), feed_of(owner)
    refresh_now(owner, feed.id)
    run_worker()
    assert "needs entering again" in status_of(owner, feed.id).error
    tried = browser.post(reverse("channels:test", args=["webhook"]))
    assert "Set it up again" in tried.text

    def enter(address):
        state = form_state(browser.get(f"/calendars/{feed.id}/"))
        form = state | {"name": "Feed", "color": "green", "feed_url": address}
        return browser.post(f"/calendars/{feed.id}/", form, headers=HTMX).status_code

    assert enter("https://feed.invalid/…") == 422
    assert enter(web_server.serve("/a.ics", vcalendar())) == 204
    browser.post("/settings/notifications/webhook/", {"url": web_server.serve("/hook")})
    browser.post(f"/calendars/{published_id(owner)}/publish/")
    run_worker()
    owner.refresh()

    assert (status_of(owner, feed.id).error, lost_secrets(owner)) == ("", [])
    assert destinations.get(owner, "webhook").secret.startswith("whsec_")


def test_a_key_that_turns_up_later_brings_everything_back(site, owner, settings):
    key, pushes_with = settings.SECRET_KEY, public_key()
    settings.SECRET_KEY = NEW_KEY
    edit_calendar(owner, feed_of(owner).id, None, color="red")
    channels.switch(owner, "webhook", False)
    assert public_key() == public_key() != pushes_with

    settings.SECRET_KEY_FALLBACKS = [key]

    assert (feed_of(owner).feed_url, public_key()) == (FEED, pushes_with)
    assert destinations.get(owner, "webhook").secret == "made up"
