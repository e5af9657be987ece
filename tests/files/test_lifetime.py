from datetime import timedelta
from io import BytesIO

import pytest
import time_machine
from django.conf import settings

from nexus_site.accounts.deletion import delete_user
from nexus_site.core.account import Account
from nexus_site.core.files.actions import add_file, attach, create_file, delete_file, detach
from nexus_site.core.files.file import MAX_FILE_BYTES
from nexus_site.core.files.quota import usage_of
from nexus_site.core.files.repository import files
from nexus_site.core.files.storage import open_bytes, store_bytes, thumbnail_of
from nexus_site.core.reference import Target
from nexus_site.core.trash.entry import trash
from nexus_site.core.trash.purging import empty_trash
from nexus_site.core.trash.restoring import restore
from nexus_site.core.undo import undo
from nexus_site.core.use_case import use_case
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.store import Query
from notes_app.actions import create_note
from tests.support.app import run_worker
from tests.support.files import picture
from tests.support.users import new_account


def on_disk(account):
    return [path for path in (settings.MEDIA_ROOT / account.user_id).rglob("*") if path.is_file()]


def work_after(account, **time):
    with time_machine.travel(account.now + timedelta(**time)):
        run_worker()
        account.refresh()


def new_note(account):
    return Target(type="NOTE", id=create_note(account, title="A note").id)


def test_one_file_belongs_to_several_items_and_outlasts_them(account):
    first, second = new_note(account), new_note(account)
    file = add_file(account, b"x", "a", attached_to=[first])

    for _ in range(2):
        attach(account, file.id, second)
    assert files.get(account, file.id).attached_to == (first, second)
    file = detach(account, file.id, first)

    assert (files.attached_to(account, first), files.attached_to(account, second)) == ([], [file])


def test_a_file_cannot_be_attached_to_anothers_item(account, stranger):
    with pytest.raises(InvalidInput, match="does not exist"):
        add_file(account, b"x", "a", attached_to=[new_note(stranger)])

    assert on_disk(account) == []


def test_a_file_and_its_item_commit_and_are_undone_together(account):
    @use_case
    def import_both(work):
        return create_file(work, store_bytes(work, b"x", "a"), attached_to=[new_note(work)])

    file = import_both(account)
    undo_id = account.undo_id
    work_after(account, seconds=1)
    undo(account, undo_id)

    assert files.find(account, file.id) is None
    undo(account, account.undo_id)
    with open_bytes(account, files.get(account, file.id)) as content:
        assert content.read() == b"x"


def test_fifty_megabytes_is_the_most(account):
    with pytest.raises(TooLarge, match="50 MB"):
        add_file(account, BytesIO(bytes(MAX_FILE_BYTES + 1)), "a")
    assert on_disk(account) == []

    assert add_file(account, bytes(MAX_FILE_BYTES), "a").size == MAX_FILE_BYTES


def test_bytes_stay_for_as_long_as_the_trash_holds_the_file(account):
    file = add_file(account, b"words", "a")
    delete_file(account, file.id)
    work_after(account, days=29)

    restore(account, next(trash.every(account)).id)
    work_after(account, days=40)

    assert [path.read_bytes() for path in on_disk(account)] == [b"words"]


@pytest.mark.parametrize(
    ("table", "way"),
    [("sqlite", "emptied"), ("sqlite", "expired"), ("sqlite", "undone"), ("dynamo", "emptied")],
    indirect=["table"],
)
def test_nothing_is_left_once_a_file_cannot_come_back(account, table, way):
    file = add_file(account, b"private words", "a.txt")
    undo_id = account.undo_id
    work_after(account, hours=7)
    account.refresh()
    undo(account, undo_id) if way == "undone" else delete_file(account, file.id)
    assert usage_of(account).used == file.size

    empty_trash(account) if way == "emptied" else work_after(account, days=31)

    assert (on_disk(account), usage_of(account).used) == ([], 0)
    assert list(table.query_all(Query.prefix(account.partition.key, "FILE"))) == []


def test_bytes_that_never_became_a_file_are_removed(account):
    store_bytes(account, b"abandoned", "a")
    add_file(account, b"kept", "b")

    work_after(account, hours=7)

    assert [path.read_bytes() for path in on_disk(account)] == [b"kept"]


def test_files_go_with_their_user(account):
    admin = new_account("admin", is_admin=True)
    thumbnail_of(account, add_file(account, picture(), "a.png"))
    assert [path.stat().st_mode & 0o777 for path in on_disk(account)] == [0o600, 0o600]

    delete_user(Account.load(admin.user_id), account.user_id)
    run_worker()

    assert not (settings.MEDIA_ROOT / account.user_id).exists()
