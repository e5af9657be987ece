import re
from datetime import timedelta

import pytest
import time_machine
from django.test import Client

from nexus_site.accounts import password_links, registration, users
from nexus_site.accounts.user import User
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.moments import utc_now
from tests.accounts.steps import (
    NEW_PASSWORD,
    call_api,
    chosen,
    is_signed_in,
    shown_secret,
    try_password,
)
from tests.support.app import on_both_back_ends, run_worker
from tests.support.users import new_viewer


@on_both_back_ends
def test_from_the_set_up_link_to_an_invited_user_and_their_deletion(table, client):
    link = f"/setup/{registration.new_setup_secret()}/"
    assert client.post(link, chosen(username="admin", zone="Asia/Tokyo"))["Location"] == "/"
    assert Client().get(link).status_code == 404
    assert registration.new_setup_secret() is None

    invitation = shown_secret(client.post("/admin/users/new/", {"username": "owner"}))
    owner = Client()
    assert owner.get(invitation).status_code == 200
    assert owner.post(invitation, chosen(zone="America/Lima"))["Location"] == "/"
    assert Client().get(invitation).status_code == 404
    token = shown_secret(owner.post("/settings/tokens/new/", {"name": "Script"}))
    started = call_api(token).json()
    assert started["preferences"]["defaultTzid"] == "America/Lima"

    user_id = started["user"]["id"]
    client.post(f"/admin/users/{user_id}/delete/", {"username": "owner"})
    assert (is_signed_in(owner), call_api(token).status_code) == (False, 401)
    run_worker()
    assert not [item for item in table.scan() if user_id in item["PK"] + item["SK"]]
    assert try_password("admin", NEW_PASSWORD).status_code == 302


def test_set_up_needs_a_printed_link(table, client):
    registration.new_setup_secret()
    assert client.post("/setup/guess/", chosen(username="stranger")).status_code == 404
    assert users.named("stranger") is None


def test_of_two_set_up_links_only_one_makes_an_admin(table):
    first, second = registration.new_setup_secret(), registration.new_setup_secret()
    registration.add_first_admin(User(name="admin", password_hash="hash"), first)
    with pytest.raises(InvalidInput, match="an admin already"):
        registration.add_first_admin(User(name="stranger", password_hash="hash"), second)


@pytest.mark.parametrize("wants_sample", [True, False])
def test_the_sample_week_is_a_choice(table, client, wants_sample):
    form = chosen(username="admin", wants_sample=wants_sample)
    client.post(f"/setup/{registration.new_setup_secret()}/", form)
    assert bool(Viewer.load(users.named("admin").id).revision.count("NOTE")) == wants_sample


@pytest.mark.parametrize(
    ("mistake", "field"),
    [
        ({"username": "OWNER"}, "username"),
        ({"username": "ｏｗｎｅｒ"}, "username"),
        ({"username": "two words"}, "username"),
        ({"username": "<b>"}, "username"),
        ({"zone": "Mars/Olympus"}, "zone"),
        ({"password_again": "something else"}, "password_again"),
        (chosen("short"), "password"),
        (chosen("password123"), "password"),
        (chosen("8273645091"), "password"),
        (chosen("A-Stranger"), "password"),
        ({"password": "x" * 1001}, "password"),
    ],
)
def test_a_mistake_is_shown_beside_its_field_and_spends_no_link(viewer, client, mistake, field):
    link = f"/setup/{registration.new_setup_secret()}/"
    response = client.post(link, chosen(username="a-stranger") | mistake)
    assert (response.status_code, list(response.context["form"].errors)) == (422, [field])
    assert client.get(link).status_code == 200


def test_sign_up_works_only_while_an_admin_has_it_open(as_admin, client):
    form = chosen(username="stranger", is_admin="on")
    assert client.post("/sign-up/", form).status_code == 404
    as_admin.post("/admin/sign-up/", {"is_open": "on"})
    assert "/sign-up/" in client.get("/login/").text
    assert client.post("/sign-up/", form)["Location"] == "/"
    assert client.get("/admin/").status_code == 403
    as_admin.post("/admin/sign-up/")
    assert client.get("/sign-up/").status_code == 404


def test_a_reset_link_ends_sessions_and_replaces_earlier_links(as_admin, viewer, as_owner, client):
    path = f"/admin/users/{viewer.user_id}/link/"
    earlier, link = (shown_secret(as_admin.post(path)) for _ in range(2))
    assert client.get(earlier).status_code == 404
    with time_machine.travel(utc_now() + timedelta(days=8)):
        assert client.get(link).status_code == 404
    assert is_signed_in(as_owner)
    client.post(link, chosen())
    assert (is_signed_in(client), is_signed_in(as_owner)) == (True, False)


def test_a_link_that_is_used_twice_at_once_works_once(viewer):
    linked = password_links.user_for(password_links.create(viewer.user_id, timedelta(hours=1)))
    password_links.redeem(linked, NEW_PASSWORD)
    with pytest.raises(NotFound):
        password_links.redeem(linked, "the second to arrive")


def test_a_reset_link_is_mailed_with_the_public_address_whatever_the_host(viewer, client, inbox):
    new_viewer("mailed", email="mailed@example.org")
    answers = {
        client.post("/password/forgotten/", {"username": name}, HTTP_HOST="other.example").text
        for name in ("mailed", "owner", "nobody")
    }
    assert len(answers) == 1
    run_worker()
    [mail] = inbox
    assert mail["To"] == "mailed@example.org"
    path = re.search(r"http://nexus\.example\.org(/\S+)", mail.get_content())[1]
    client.post(path, chosen())
    assert try_password("mailed", NEW_PASSWORD).status_code == 302


def test_nobody_can_flood_an_inbox(table, client, inbox):
    new_viewer("mailed", email="mailed@example.org")
    answers = [client.post("/password/forgotten/", {"username": "mailed"}) for _ in range(4)]
    run_worker()
    assert (len(inbox), answers[-1].status_code) == (3, 429)


@pytest.mark.parametrize(("refusal", "mails"), [("451 Busy", 1), ("550 No", 0)])
def test_a_reset_mail_is_tried_again_only_after_a_temporary_failure(
    viewer, client, inbox, refusal, mails
):
    new_viewer("mailed", email="mailed@example.org")
    inbox.refusal = refusal
    client.post("/password/forgotten/", {"username": "mailed"})
    run_worker()
    inbox.refusal = None

    with time_machine.travel(utc_now() + timedelta(minutes=1)):
        run_worker()

    assert len(inbox) == mails


@pytest.mark.parametrize("missing", ["NEXUS_URL", "EMAIL_HOST"])
def test_reset_by_mail_needs_both_smtp_and_a_public_address(table, client, settings, missing):
    settings.NEXUS_URL, settings.EMAIL_HOST = "http://nexus.example.org", "127.0.0.1"
    setattr(settings, missing, "")
    assert client.get("/password/forgotten/").status_code == 404
    assert "/password/forgotten/" not in client.get("/login/").text
