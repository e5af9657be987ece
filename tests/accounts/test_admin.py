import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from nexus_site.accounts import admin_log, administration, deletion, tokens, users
from nexus_site.core.jobs import handler_for, jobs, save_job, start_job
from nexus_site.core.paging import Paging
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.core.use_case import in_chunks
from nexus_site.features.jobs.lease import Lease
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.ops.admin import urls
from nexus_site.ops.admin import users as admin_users
from nexus_site.store import ConditionFailed
from notes_app.actions import create_note
from tests.accounts.steps import (
    HTMX,
    NEW_PASSWORD,
    call_api,
    is_signed_in,
    shown_secret,
    try_password,
)
from tests.support.app import on_both_back_ends, run_worker
from tests.support.users import new_viewer, signed_in, token_for


def act(client, viewer, action, **form):
    return client.post(f"/admin/users/{viewer.user_id}/{action}/", form, headers=HTMX)


def listed(response):
    return [row.user.name for row, _, _ in response.context["rows"]]


def test_every_admin_route_refuses_other_users(admin, as_owner):
    paths = [
        f"/admin/{route.pattern}".replace("<user_id>", admin.user_id) for route in urls.urlpatterns
    ]
    answers = [send(path) for path in paths for send in (as_owner.get, as_owner.post)]
    assert {answer.status_code for answer in answers} == {403}
    assert "/admin/" not in as_owner.get("/settings/").text


def test_the_list_shows_counts_and_sign_ins_but_no_content(as_admin, viewer):
    create_note(viewer, title="A private title")
    try_password("owner")
    response = as_admin.get("/admin/")
    row, counts, _ = response.context["rows"][1]
    assert (row.user.name, dict(counts)["Notes"]) == ("owner", 1)
    assert row.last_sign_in is not None
    assert "private title" not in response.text


def test_a_search_covers_names_and_addresses_across_pages(as_admin, monkeypatch):
    monkeypatch.setattr(admin_users, "PAGE_SIZE", 2)
    for name in ("Team-b", "other", "team-a"):
        new_viewer(name)
    new_viewer("zed", email="zed@team.example")
    first = as_admin.get("/admin/", {"q": "TEAM"})
    second = as_admin.get("/admin/", {"q": "TEAM", "cursor": first.context["next"]})
    assert (listed(first), listed(second)) == (["team-a", "Team-b"], ["zed"])
    assert second.context["next"] is None
    assert as_admin.get("/admin/", {"cursor": "é"}).status_code == 400


def test_a_user_created_with_a_password_can_sign_in(as_admin):
    as_admin.post("/admin/users/new/", {"username": "owner", "password": NEW_PASSWORD})
    assert try_password("owner", NEW_PASSWORD).status_code == 302


@pytest.mark.parametrize("user_id", ["missing", "x" * 3000, "%23"])
def test_an_unknown_user_is_not_found(as_admin, user_id):
    assert as_admin.post(f"/admin/users/{user_id}/disable/").status_code == 404


def test_disabling_stops_everything_and_enabling_revives_no_session(as_admin, viewer, client):
    token, used, idle = token_for(viewer), signed_in(viewer), signed_in(viewer)
    link = shown_secret(act(as_admin, viewer, "link"))
    act(as_admin, viewer, "disable")
    assert not is_signed_in(used)
    assert (call_api(token).status_code, try_password("owner").status_code) == (401, 422)
    act(as_admin, viewer, "enable")
    assert (is_signed_in(idle), client.get(link).status_code) == (False, 404)
    assert (call_api(token).status_code, try_password("owner").status_code) == (200, 302)


def test_admin_rights_apply_at_once(as_admin, viewer, as_owner):
    act(as_admin, viewer, "grant-admin")
    assert as_owner.get("/admin/").status_code == 200
    act(as_admin, viewer, "remove-admin")
    assert as_owner.get("/admin/").status_code == 403


@pytest.mark.parametrize("action", ["remove-admin", "disable", "delete"])
def test_the_last_admin_who_can_sign_in_stays(as_admin, admin, action):
    new_viewer("invited", is_admin=True, password_hash="")
    new_viewer("disabled", is_admin=True, status="DISABLED")
    assert act(as_admin, admin, action, username="admin").status_code in {400, 422}
    assert as_admin.get("/admin/").status_code == 200


@on_both_back_ends
def test_two_admins_who_remove_each_other_at_once_leave_one(table, admin, monkeypatch):
    first, second = users.get(admin.user_id), users.get(new_viewer("b", is_admin=True).user_id)

    def after_the_other_commits(writes):
        monkeypatch.undo()
        administration.set_admin(second, first, False)
        table.transact(writes)

    monkeypatch.setattr(table, "transact", after_the_other_commits)
    with pytest.raises(InvalidInput, match="last admin"):
        administration.set_admin(first, second, False)
    assert [users.get(user.id).is_admin for user in (first, second)] == [False, True]
    assert len(admin_log.newest(Paging()).items) == 1


def test_deleting_erases_all_of_one_user_and_nothing_of_another(
    table, as_admin, viewer, api, stranger, settings
):
    in_chunks(viewer, range(150), lambda work, n: create_note(work, title=f"Note {n}"))
    api.ok("POST", "reminders", {"title": "Far off", "triggerUtc": "2090-01-01T00:00:00Z"})
    api.ok("GET", "notes")
    create_note(stranger, title="Kept")
    default_storage.save(f"{viewer.user_id}/imports/upload", ContentFile("text"))
    kept_file = default_storage.save(f"{stranger.user_id}/imports/upload", ContentFile("text"))
    kept_items = [item for item in table.scan() if stranger.user_id in repr(item)]
    assert len(list(settings.NEXUS_DATA_DIR.rglob(f"{viewer.user_id}*"))) >= 2

    assert act(as_admin, viewer, "delete", username="stranger").status_code == 422
    assert act(as_admin, viewer, "delete", username="owner").status_code == 204
    run_worker()
    left = [item["entityType"] for item in table.scan() if viewer.user_id in repr(item)]
    assert left == ["JOB"]
    assert not list(settings.NEXUS_DATA_DIR.rglob(f"{viewer.user_id}*"))
    assert all(item in list(table.scan()) for item in kept_items)
    assert default_storage.exists(kept_file)
    assert new_viewer("owner").revision.counts == {}


def test_no_write_in_flight_brings_anything_back(table, admin, viewer):
    job, user = start_job(viewer, "reschedule"), users.get(viewer.user_id)
    deletion.delete_user(admin, user.id)
    for erase in (lambda: None, run_worker):
        erase()
        for write in (
            lambda: create_note(viewer, title="Late"),
            lambda: tokens.create(user.id, "Late"),
            lambda: users.record_sign_in(user),
            lambda: administration.enable(user, user),
        ):
            with pytest.raises((NotFound, InvalidInput)):
                write()
    with pytest.raises(ConditionFailed):
        save_job(viewer, job)
    assert not [item for item in table.scan() if user.id in item["PK"]]


def test_another_admin_can_finish_a_deletion_that_was_cut_short(table, admin, viewer):
    in_chunks(viewer, range(150), lambda work, n: create_note(work, title=f"Note {n}"))
    deletion.delete_user(admin, viewer.user_id)
    [job] = jobs.every(admin)
    # A worker takes the job, does one step and dies.
    [timer] = [timer for shard in range(SHARDS) for timer in timers_in(shard)]
    Lease.take(timer)
    next(handler_for(job)(admin, job))
    successor = new_viewer("successor", is_admin=True)
    deletion.delete_user(successor, admin.user_id)
    run_worker()
    client = signed_in(successor)
    assert "Erasing data" in client.get("/admin/").text
    act(client, viewer, "delete", username="owner")
    run_worker()
    assert listed(client.get("/admin/")) == ["successor"]
    assert not [item for item in table.scan() if viewer.user_id in item["PK"]]


def test_the_log_names_who_did_what_to_whom(as_admin, viewer):
    actions = ["link", "grant-admin", "remove-admin", "disable", "enable", "delete"]
    for action in actions:
        act(as_admin, viewer, action, username="owner")
    run_worker()
    entries = as_admin.get("/admin/log/").context["entries"]
    assert {(entry.actor, entry.subject) for entry in entries} == {("admin", "owner")}
    assert [entry.action for entry in reversed(entries)] == [
        "MADE_LINK",
        "GRANTED_ADMIN",
        "REMOVED_ADMIN",
        "DISABLED",
        "ENABLED",
        "DELETED",
    ]
