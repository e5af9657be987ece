import json
from datetime import UTC, datetime

import pytest

from nexus_site.accounts import tokens, users
from nexus_site.accounts.preferences import change_preferences
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.core.viewer import Viewer
from tests.accounts.steps import (
    HTMX,
    NEW_PASSWORD,
    call_api,
    chosen,
    form_state,
    is_signed_in,
    shown_secret,
    try_password,
)
from tests.support.app import run_worker
from tests.support.users import PASSWORD, signed_in

AS_OPENED = {
    "default_tzid": "Europe/Berlin",
    "first_weekday": "0",
    "uses_24_hours": "True",
    "theme": "system",
    "default_event_minutes": "60",
    "default_alarm_minutes": "",
}


def preferences_of(viewer):
    return Viewer.load(viewer.user_id).preferences


def test_every_preference_is_saved(as_owner, viewer, api):
    typed = dict(zip(AS_OPENED, ["Asia/Tokyo", "6", "False", "dark", "30", "0"], strict=True))
    as_owner.post("/settings/", typed | form_state(as_owner.get("/settings/")))
    expected = {
        "id": viewer.user_id,
        "type": "PREFERENCES",
        "version": 2,
        "defaultTzid": "Asia/Tokyo",
        "firstWeekday": 6,
        "uses24Hours": False,
        "theme": "dark",
        "defaultEventMinutes": 30,
        "defaultAlarmMinutes": 0,
        "visibleFromHour": 0,
        "visibleUntilHour": 24,
        "showsWeekends": True,
        "showsTray": True,
        "secondTzid": None,
        "archiveAfterDays": 7,
    }
    assert api.ok("GET", "preferences").items() >= expected.items()


def test_a_stale_form_reverts_nothing(as_owner, viewer, api):
    stale = AS_OPENED | form_state(as_owner.get("/settings/")) | {"theme": "dark"}
    api.ok("PATCH", "preferences", {"defaultTzid": "Asia/Tokyo"})
    response = as_owner.post("/settings/", stale)
    assert response.status_code == 422
    as_owner.post("/settings/", response.context["form"].data.dict() | form_state(response))
    saved = preferences_of(viewer)
    assert (saved.default_tzid, saved.theme) == ("Asia/Tokyo", "dark")


def test_values_that_only_the_api_offers_stay_chosen_on_the_page(as_owner, api):
    unusual = {"defaultTzid": "Etc/GMT+3", "defaultEventMinutes": 35, "defaultAlarmMinutes": 7}
    api.ok("PATCH", "preferences", unusual)
    page = as_owner.get("/settings/").text
    assert f'name="default_tzid" value="{unusual.pop("defaultTzid")}"' in page
    assert all(f'<option value="{value}" selected>' in page for value in unusual.values())


def test_two_changes_at_once_both_hold(table, viewer, monkeypatch):
    def after_the_other_commits(writes):
        monkeypatch.undo()
        change_preferences(Viewer.load(viewer.user_id), first_weekday=6)
        table.transact(writes)

    monkeypatch.setattr(table, "transact", after_the_other_commits)
    change_preferences(viewer, theme="dark")
    saved = preferences_of(viewer)
    assert (saved.first_weekday, saved.theme) == (6, "dark")


def test_a_new_zone_moves_floating_reminders(api):
    api.ok("POST", "reminders", {"title": "Wake", "triggerUtc": "2090-01-10T09:00:00"})
    api.ok("PATCH", "preferences", {"defaultTzid": "Asia/Tokyo"})
    run_worker()
    due = [timer.due_at for shard in range(SHARDS) for timer in timers_in(shard)]
    assert datetime(2090, 1, 10, 0, tzinfo=UTC) in due


@pytest.mark.parametrize(
    "body",
    [{"defaultTzid": "Mars"}, {"firstWeekday": 7}, {"theme": None}, {"defaultEventMinutes": 0}],
)
def test_the_api_names_a_preference_that_it_refuses(api, body):
    response = api.send("PATCH", "preferences", body)
    assert (response.status_code, [response.json()["field"]]) == (400, list(body))


def test_the_api_honours_if_match_and_a_sign_in_is_no_change(api):
    etag = api.send("GET", "preferences")["ETag"]
    try_password("owner")
    api.ok("PATCH", "preferences", {"theme": "dark"}, If_Match=etag)
    stale = api.send("PATCH", "preferences", {"theme": "light"}, If_Match=etag)
    assert (stale.status_code, stale.json()["currentVersion"]) == (409, 2)


def test_bootstrap_gives_the_user_and_counts_and_no_secret(api, viewer):
    api.ok("POST", "notes", {"title": "One"})
    started = api.ok("GET", "bootstrap")
    assert started["user"] == {
        "id": viewer.user_id,
        "name": "owner",
        "email": "",
        "isAdmin": False,
    }
    assert (started["counts"], started["revision"]) == ({"NOTE": 1}, 1)
    assert "argon2" not in json.dumps(started)


def test_changing_the_password_ends_every_other_session(as_owner, viewer):
    other = signed_in(viewer)
    assert as_owner.post("/settings/password/", chosen(current_password="wrong")).status_code == 422
    assert is_signed_in(other)
    as_owner.post("/settings/password/", chosen(current_password=PASSWORD))
    assert (is_signed_in(as_owner), is_signed_in(other)) == (True, False)
    assert try_password("owner").status_code == 422
    assert try_password("owner", NEW_PASSWORD).status_code == 302


def test_changing_the_address_needs_the_password(as_owner, viewer):
    form = form_state(as_owner.get("/settings/email/")) | {"email": "owner@example.org"}
    assert as_owner.post("/settings/email/", form | {"current_password": "no"}).status_code == 422
    assert users.get(viewer.user_id).email == ""
    as_owner.post("/settings/email/", form | {"current_password": PASSWORD})
    assert users.get(viewer.user_id).email == "owner@example.org"

    stale = as_owner.post("/settings/email/", form | {"email": "", "current_password": PASSWORD})
    assert stale.status_code == 422
    assert PASSWORD not in stale.text


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(as_owner, viewer, stranger):
    token = shown_secret(as_owner.post("/settings/tokens/new/", {"name": "<b>"}, headers=HTMX))
    page = as_owner.get("/settings/tokens/").text
    assert "&lt;b&gt;" in page
    assert token not in page
    revoke = f"/settings/tokens/{tokens.of_user(viewer.user_id)[0].id}/revoke/"
    assert signed_in(stranger).post(revoke).status_code == 404
    assert call_api(token).status_code == 200
    as_owner.post(revoke)
    assert call_api(token).status_code == 401


def test_no_two_settings_pages_share_a_place_in_the_menu(viewer):
    """Those that did would be in another order in each process."""
    orders = [each.order for each in signed_in(viewer).get("/settings/").context["subjects"]]
    assert orders == sorted(set(orders))


def test_new_events_go_to_the_chosen_calendar_until_it_is_deleted(as_owner, api):
    first, work = (api.ok("POST", "calendars", {"name": name})["id"] for name in ("Home", "Work"))
    typed = AS_OPENED | {"default_calendar_id": work, "date_order": "MDY"}
    as_owner.post("/settings/", typed | form_state(as_owner.get("/settings/")))
    assert api.ok("GET", "preferences")["dateOrder"] == "MDY"
    assert api.ok("POST", "events", {"startUtc": "2031-03-03"})["calendarId"] == work

    api.send("DELETE", f"calendars/{work}")

    assert api.ok("POST", "events", {"startUtc": "2031-03-03"})["calendarId"] == first
    assert api.send("PATCH", "preferences", {"defaultCalendarId": work}).status_code == 400
