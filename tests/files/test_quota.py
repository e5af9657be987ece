from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus_site.core.account import Account
from nexus_site.core.files.actions import add_file, create_file, delete_file
from nexus_site.core.files.quota import FIRST_DEFAULT_BYTES, setting_own, usage_of
from nexus_site.core.files.storage import store_bytes
from nexus_site.core.trash.entry import trash
from nexus_site.core.trash.purging import empty_trash
from nexus_site.core.undo import undo
from nexus_site.core.use_case import use_case
from nexus_site.lib.errors import InvalidInput, TooLarge
from tests.support.app import on_both_back_ends
from tests.support.users import new_account, signed_in

MB = 2**20


@pytest.fixture
def ten_bytes(account, table):
    table.transact([setting_own(account.user_id, 10)])


def test_the_trash_counts_until_it_is_emptied(account, ten_bytes):
    delete_file(account, add_file(account, b"0123456789", "a").id)

    with pytest.raises(TooLarge, match="empty the trash"):
        add_file(account, b"x", "b")
    empty_trash(account)

    assert add_file(account, b"x", "b").size == usage_of(account).used


def test_an_undone_upload_waits_in_the_trash(account, ten_bytes):
    add_file(account, b"0123456789", "a")
    undo(account, account.undo_id)

    assert ([entry.title for entry in trash.every(account)], usage_of(account).used) == (["a"], 10)


def test_a_file_that_went_without_the_trash_gives_way_to_a_new_one(account, ten_bytes):
    file = add_file(account, b"0123456789", "a")
    use_case(lambda work: work.delete(file))(account)
    undo_id = account.undo_id

    add_file(account, b"xy", "b")

    assert usage_of(account).used == 2
    with pytest.raises(InvalidInput, match="no longer kept"):
        undo(account, undo_id)


def test_files_of_one_commit_count_together(account, ten_bytes):
    with pytest.raises(TooLarge):
        use_case(lambda work: [add_file(work, b"123456", name) for name in "ab"])(account)

    assert usage_of(account).used == 0


@on_both_back_ends
def test_uploads_at_the_same_time_cannot_pass_the_quota(account, ten_bytes):
    # Each has passed the early check, and has read the revision, before any commits.
    racers = [(Account.load(account.user_id), store_bytes(account, b"123", "a")) for _ in range(6)]

    with ThreadPoolExecutor(6) as threads:
        errors = [each.exception() for each in [threads.submit(create_file, *it) for it in racers]]

    account.refresh()
    assert sorted(isinstance(error, TooLarge) for error in errors) == [False] * 3 + [True] * 3
    assert usage_of(account).used == 9


def test_an_admin_sets_the_default_and_one_users_own(account, stranger):
    admin = signed_in(new_account("admin", is_admin=True))
    own = f"/admin/users/{account.user_id}/quota/"
    add_file(account, bytes(2048), "a")
    assert usage_of(account).quota == FIRST_DEFAULT_BYTES

    admin.post("/admin/storage/", {"megabytes": 5})
    admin.post(own, {"megabytes": 7})

    assert (usage_of(account).quota, usage_of(stranger).quota) == (7 * MB, 5 * MB)
    assert "2.0\xa0KB&nbsp;of&nbsp;7.0\xa0MB" in admin.get("/admin/").text
    assert "set the file quota of" in admin.get("/admin/log/").text
    assert admin.post(own, {"megabytes": -1}).status_code == 422
    assert admin.post("/admin/storage/", {"megabytes": ""}).status_code == 422
    admin.post(own, {"megabytes": ""})
    assert usage_of(account).quota == 5 * MB
    admin.post(own, {"megabytes": 0})
    with pytest.raises(TooLarge, match="turned files off"):
        add_file(account, b"", "a")
