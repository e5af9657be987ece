from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus_site.core.trash_entry import trash
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.features.files.actions import add_file, create_file, delete_file
from nexus_site.features.files.quota import FIRST_DEFAULT_BYTES, setting_own, usage_of
from nexus_site.features.files.storage import store_bytes
from nexus_site.features.trash.purging import empty_trash
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput, TooLarge
from tests.support.app import on_both_back_ends
from tests.support.users import new_viewer, signed_in

MB = 2**20


@pytest.fixture
def ten_bytes(viewer, table):
    table.transact([setting_own(viewer.user_id, 10)])


def test_the_trash_counts_until_it_is_emptied(viewer, ten_bytes):
    delete_file(viewer, add_file(viewer, b"0123456789", "a").id)

    with pytest.raises(TooLarge, match="empty the trash"):
        add_file(viewer, b"x", "b")
    empty_trash(viewer)

    assert add_file(viewer, b"x", "b").size == usage_of(viewer).used


def test_an_undone_upload_waits_in_the_trash(viewer, ten_bytes):
    add_file(viewer, b"0123456789", "a")
    undo(viewer, viewer.undo_id)

    assert ([entry.title for entry in trash.every(viewer)], usage_of(viewer).used) == (["a"], 10)


def test_a_file_that_went_without_the_trash_gives_way_to_a_new_one(viewer, ten_bytes):
    file = add_file(viewer, b"0123456789", "a")
    use_case(lambda work: work.delete(file))(viewer)
    undo_id = viewer.undo_id

    add_file(viewer, b"xy", "b")

    assert usage_of(viewer).used == 2
    with pytest.raises(InvalidInput, match="no longer kept"):
        undo(viewer, undo_id)


def test_files_of_one_commit_count_together(viewer, ten_bytes):
    with pytest.raises(TooLarge):
        use_case(lambda work: [add_file(work, b"123456", name) for name in "ab"])(viewer)

    assert usage_of(viewer).used == 0


@on_both_back_ends
def test_uploads_at_the_same_time_cannot_pass_the_quota(viewer, ten_bytes):
    # Each has passed the early check, and has read the revision, before any commits.
    racers = [(Viewer.load(viewer.user_id), store_bytes(viewer, b"123", "a")) for _ in range(6)]

    with ThreadPoolExecutor(6) as threads:
        errors = [each.exception() for each in [threads.submit(create_file, *it) for it in racers]]

    viewer.refresh()
    assert sorted(isinstance(error, TooLarge) for error in errors) == [False] * 3 + [True] * 3
    assert usage_of(viewer).used == 9


def test_an_admin_sets_the_default_and_one_users_own(viewer, stranger):
    admin = signed_in(new_viewer("admin", is_admin=True))
    own = f"/admin/users/{viewer.user_id}/quota/"
    add_file(viewer, bytes(2048), "a")
    assert usage_of(viewer).quota == FIRST_DEFAULT_BYTES

    admin.post("/admin/storage/", {"megabytes": 5})
    admin.post(own, {"megabytes": 7})

    assert (usage_of(viewer).quota, usage_of(stranger).quota) == (7 * MB, 5 * MB)
    assert "2.0\xa0KB&nbsp;of&nbsp;7.0\xa0MB" in admin.get("/admin/").text
    assert "set the file quota of" in admin.get("/admin/log/").text
    assert admin.post(own, {"megabytes": -1}).status_code == 422
    assert admin.post("/admin/storage/", {"megabytes": ""}).status_code == 422
    admin.post(own, {"megabytes": ""})
    assert usage_of(viewer).quota == 5 * MB
    admin.post(own, {"megabytes": 0})
    with pytest.raises(TooLarge, match="turned files off"):
        add_file(viewer, b"", "a")
