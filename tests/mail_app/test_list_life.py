"""A list's mail through the API, the trash, moves, expiry, erasure, export, backups and checks."""

from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
import time_machine

from mail_app.mailing_list import mailing_lists
from mail_app.search.index import index_path
from mail_app.store import erasing, hooks, reading
from mail_app.store.adding import add_messages
from nexus_site.accounts.deletion import delete_user
from nexus_site.features.files.quota import setting_of_space
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import utc_now
from nexus_site.ops.maintenance.backups import snapshot
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.store import Key
from tests.export.life import exported
from tests.mail_app.mail import imported, message, new_list
from tests.support.app import Api, run_worker
from tests.support.sharing import shared_space
from tests.support.tables import TableWrapper
from tests.support.users import new_viewer

THREAD = [message("a", body="Grüße.\nFrom here."), message("b", "a", "gone", at=1)]


def items(api, path):
    return api.ok("GET", path)["items"]


def texts(api):
    paths = (f"discussions/{each['id']}/messages" for each in items(api, "discussions"))
    return [items(api, path) for path in paths]


def mail_rows(table, mailing_list):
    """Without timers, which find nothing to do."""
    rows = (it for it in table.scan() if mailing_list.store_id in it["PK"] + it["SK"])
    return [each for each in rows if each["entityType"] != "TIMER"]


def later(days):
    return time_machine.travel(utc_now() + timedelta(days=days))


def test_discussions_and_messages_come_in_pages(viewer, api):
    first = new_list(viewer, *THREAD, message("c", at=48))
    second = new_list(viewer, message("c", at=48), message("d", at=24))

    def paged(path):
        page = api.ok("GET", f"{path}&limit=1")
        while page["next"]:
            yield from page["items"]
            page = api.ok("GET", f"{path}&limit=1&cursor={page['next']}")
        yield from page["items"]

    assert [each["subject"] for each in paged("discussions?")] == ["c", "c", "d", "a"]
    assert [it["subject"] for it in paged(f"discussions?mailingListId={second.id}")] == ["c", "d"]
    [found] = paged(f"discussions?mailingListId={first.id}&from=2025-03-03&days=2")
    assert (found["subject"], found["messageCount"], found["unreadCount"]) == ("a", 2, 2)
    assert api.ok("GET", f"discussions/{found['id']}") == found
    assert [it["subject"] for it in paged(f"discussions/{found['id']}/messages?")] == ["a", "b"]
    assert items(api, "discussions?from=1900-01-01") == items(api, "discussions?days=3") == []
    assert api.send("GET", f"discussions/{found['id']}/messages?cursor=YQ").status_code == 400


def test_no_input_chooses_where_mail_is_stored(viewer, stranger):
    secret, api = new_list(viewer, *THREAD), Api(stranger)
    forged = {"title": "Mine", "storeId": secret.store_id}

    made = api.ok("POST", "mailing-lists", forged)
    api.ok("PATCH", f"mailing-lists/{made['id']}", forged)
    zipped, changed = ZipFile(BytesIO(exported(stranger))), BytesIO()
    with ZipFile(changed, "w") as archive:
        for name in zipped.namelist():
            archive.writestr(name, zipped.read(name).replace(b"0" * 24, secret.store_id.encode()))
    third = Api(new_viewer("third"))
    for each in (api, third):
        imported(each, changed.getvalue(), "export.zip")
        assert (len(items(each, "mailing-lists")), texts(each)) == (1, [])


def test_mail_comes_back_from_the_trash_and_by_undo(viewer, api):
    mailing_list = new_list(viewer, *THREAD)
    before, [discussion] = texts(api), items(api, "discussions")

    api.ok("DELETE", f"mailing-lists/{mailing_list.id}")
    assert api.send("GET", f"discussions/{discussion['id']}/messages").status_code == 404
    with pytest.raises(NotFound):
        add_messages(viewer, mailing_list, [message("late")])
    assert list(check_data()) == []
    api.ok("POST", f"trash/{items(api, 'trash')[0]['id']}/restore")
    api.ok("DELETE", f"mailing-lists/{mailing_list.id}")
    undo(viewer.refreshed(), items(api, "changes")[-1]["undoId"])

    with later(40):
        run_worker()
        assert texts(api) == before


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("way", ["for good", "time", "undo", "space", "user"])
def test_mail_is_erased_with_its_list(viewer, api, table, monkeypatch, way, is_large):
    monkeypatch.setattr(erasing, "_ERASED_AT_ONCE", 1 if is_large else 100)
    space_id = shared_space(viewer) if way == "space" else None
    other = new_list(admin := new_viewer("admin", is_admin=True), *THREAD)
    mailing_list = new_list(viewer, *THREAD, space_id=space_id)
    assert items(api, "search?q=here")
    assert index_path(mailing_list.store_id).exists()

    if way in ("for good", "time", "space"):
        api.ok("DELETE", f"mailing-lists/{mailing_list.id}")
    if way == "for good":
        api.ok("DELETE", f"trash/{items(api, 'trash')[0]['id']}")
    elif way == "undo":
        undo(viewer, viewer.undo_id)
    elif way == "space":
        api.ok("DELETE", f"spaces/{space_id}?contents=trash")
    elif way == "user":
        delete_user(admin, viewer.user_id)
    with later(31 if way in ("time", "undo") else 0.001):
        run_worker()

    assert mail_rows(table, mailing_list) == []
    assert not index_path(mailing_list.store_id).exists()
    assert len(reading.raw_messages(other, [it.key for it in reading.every_discussion(other)])) == 1


def test_mail_moves_with_its_list_and_outlives_the_user_who_shared_it(viewer, api, table):
    mailing_list, member = new_list(viewer, *THREAD), new_viewer("member", is_admin=True)
    space_id, before = shared_space(member, editors=[viewer]), texts(api)
    path = f"mailing-lists/{mailing_list.id}"
    table.transact([setting_of_space(space_id, 10)])
    assert "no room" in api.send("PATCH", path, {"spaceId": space_id}).json()["message"]
    table.transact([setting_of_space(space_id, None)])

    api.ok("PATCH", path, {"spaceId": space_id})
    undo(viewer.refreshed(), items(api, "changes")[-1]["undoId"])
    assert texts(Api(member)) == []
    api.ok("PATCH", path, {"spaceId": space_id})
    delete_user(member.refreshed(), viewer.user_id)
    with later(40):
        run_worker()
        assert texts(Api(member)) == before
        assert list(check_data()) == []


def test_quiet_discussions_expire_unless_they_are_kept(viewer, api, table, monkeypatch):
    now = utc_now()
    old = [message(name, at=now - timedelta(days=50)) for name in ("old", "kept", "revived")]
    recent = message("reply", "revived", at=now - timedelta(days=20))
    mailing_list = new_list(viewer, *old, recent, *THREAD)
    hooks.add_keeper(keeper := lambda here, each: ["kept@example.org"])
    assert len(items(api, "search?q=hello")) == 4

    try:
        api.ok("PATCH", f"mailing-lists/{mailing_list.id}", {"keepDays": 30})
        run_worker()
        assert [each["subject"] for each in items(api, "discussions")] == ["revived", "kept"]
        assert [each["title"] for each in items(api, "search?q=hello")] == ["revived", "kept"]
        assert list(check_data()) == []
    finally:
        hooks.keepers.remove(keeper)
    with later(12):
        run_worker()

    left = {each["entityType"] for each in mail_rows(table, mailing_list)}
    assert left == {"MAIL_HEAD", "MAIL_PLACE", "MAIL_STORE", "MAIL_LOG"}
    assert reading.tally(mailing_list).size == 0
    add_messages(viewer, mailing_list, old)
    assert len(items(api, "search?q=hello")) == 3


def test_an_export_holds_an_mbox_and_brings_the_mail_back(viewer, api, stranger):
    undated = b"From: ann@example.org\nSubject: Bare\n\ncaf\xe9"
    mailing_list = new_list(viewer, *THREAD, undated, title="Net/dev")
    data, other = exported(viewer), Api(stranger)

    assert b"\n>From here." in ZipFile(BytesIO(data)).read("mail/Net dev.mbox")
    assert mailing_list.store_id.encode() not in ZipFile(BytesIO(data)).read(
        "data/mailing-lists-1.json"
    )
    for each in (other, other, api):
        assert imported(each, data, "export.zip")["status"] == "DONE"
        assert texts(each) == texts(api)
    assert mailing_lists.get(viewer.refreshed(), mailing_list.id).store_id == mailing_list.store_id


def test_a_backup_without_a_snapshot_holds_mail_that_belongs_together(viewer, table, sqlite_table):
    mailing_list = new_list(viewer, *THREAD)

    class Busy(TableWrapper):
        def scan(self):
            yield from (rows := list(table.scan()))[: len(rows) // 8]
            add_messages(viewer, mailing_list, [message("c", "a"), message("d")])
            yield from list(table.scan())[len(rows) // 8 :]

    copied = [each for each in snapshot.items_of(Busy(table)) if each["PK"].startswith("MAIL#")]

    assert sorted(copied, key=Key.of) == [it for it in table.scan() if it["PK"].startswith("MAIL#")]


@pytest.mark.parametrize(
    "lost", ["MAIL_ID", "MAIL_FILED", "MAIL_PLACE", "MAIL_STORE", "count", "extra"]
)
def test_check_data_finds_and_mends_damage(viewer, api, table, lost):
    mailing_list = new_list(viewer, *THREAD)
    before, rows = texts(api), mail_rows(table, mailing_list)
    for row in rows:
        if row["entityType"] == lost:
            table.delete(Key.of(row))
        elif row["entityType"] == "MAIL_FILED" and lost == "extra":
            table.put(row | {"SK": row["SK"].replace("#001", "#000")})
        elif row["entityType"] == "MAIL_HEAD" and lost == "count":
            table.put(row | {"messageCount": 7})

    assert [(it.topic, it.is_repaired) for it in check_data()] == [("mail", False)]
    assert [(it.topic, it.is_repaired) for it in check_data(repair=True)] == [("mail", True)]
    assert list(check_data()) == []
    assert texts(api) == before


def test_check_data_erases_mail_that_belongs_to_no_list(viewer, table):
    mailing_list = new_list(viewer, *THREAD)
    for row in list(table.scan()):
        if row["entityType"] in ("MAILING_LIST", "MAIL_STORE"):
            table.delete(Key.of(row))

    assert "mail" in {each.topic for each in check_data(repair=True)}
    assert mail_rows(table, mailing_list) == []
