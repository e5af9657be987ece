from datetime import timedelta
from io import BytesIO

import pytest
import time_machine
from django.conf import settings

from nexus_site.accounts.deletion import delete_user
from nexus_site.core.reference import Target
from nexus_site.core.trash_entry import trash
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.features.files.actions import add_file, attach, create_file, delete_file, detach
from nexus_site.features.files.file import MAX_FILE_BYTES
from nexus_site.features.files.quota import usage_of
from nexus_site.features.files.repository import files
from nexus_site.features.files.storage import open_bytes, store_bytes, thumbnail_of
from nexus_site.features.trash.purging import empty_trash
from nexus_site.features.trash.restoring import restore
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.store import Query
from notes_app.actions import create_note
from tests.support.app import run_worker
from tests.support.files import picture
from tests.support.users import new_viewer


def on_disk(viewer):
    return [path for path in (settings.MEDIA_ROOT / viewer.user_id).rglob("*") if path.is_file()]


def work_after(viewer, **time):
    with time_machine.travel(viewer.now + timedelta(**time)):
        run_worker()
        viewer.refresh()


def new_note(viewer):
    return Target(type="NOTE", id=create_note(viewer, title="A note").id)


def test_one_file_belongs_to_several_items_and_outlasts_them(viewer):
    first, second = new_note(viewer), new_note(viewer)
    file = add_file(viewer, b"x", "a", attached_to=[first])

    for _ in range(2):
        attach(viewer, file.id, second)
    assert files.get(viewer, file.id).attached_to == (first, second)
    file = detach(viewer, file.id, first)

    assert (files.attached_to(viewer, first), files.attached_to(viewer, second)) == ([], [file])


def test_a_file_cannot_be_attached_to_anothers_item(viewer, stranger):
    with pytest.raises(InvalidInput, match="does not exist"):
        add_file(viewer, b"x", "a", attached_to=[new_note(stranger)])

    assert on_disk(viewer) == []


def test_a_file_and_its_item_commit_and_are_undone_together(viewer):
    @use_case
    def import_both(work):
        return create_file(work, store_bytes(work, b"x", "a"), attached_to=[new_note(work)])

    file = import_both(viewer)
    undo_id = viewer.undo_id
    work_after(viewer, seconds=1)
    undo(viewer, undo_id)

    assert files.find(viewer, file.id) is None
    undo(viewer, viewer.undo_id)
    with open_bytes(viewer, files.get(viewer, file.id)) as content:
        assert content.read() == b"x"


def test_fifty_megabytes_is_the_most(viewer):
    with pytest.raises(TooLarge, match="50 MB"):
        add_file(viewer, BytesIO(bytes(MAX_FILE_BYTES + 1)), "a")
    assert on_disk(viewer) == []

    assert add_file(viewer, bytes(MAX_FILE_BYTES), "a").size == MAX_FILE_BYTES


def test_bytes_stay_for_as_long_as_the_trash_holds_the_file(viewer):
    file = add_file(viewer, b"words", "a")
    delete_file(viewer, file.id)
    work_after(viewer, days=29)

    restore(viewer, next(trash.every(viewer)).id)
    work_after(viewer, days=40)

    assert [path.read_bytes() for path in on_disk(viewer)] == [b"words"]


@pytest.mark.parametrize(
    ("table", "way"),
    [("sqlite", "emptied"), ("sqlite", "expired"), ("sqlite", "undone"), ("dynamo", "emptied")],
    indirect=["table"],
)
def test_nothing_is_left_once_a_file_cannot_come_back(viewer, table, way):
    file = add_file(viewer, b"private words", "a.txt")
    undo_id = viewer.undo_id
    work_after(viewer, hours=7)
    viewer.refresh()
    undo(viewer, undo_id) if way == "undone" else delete_file(viewer, file.id)
    assert usage_of(viewer).used == file.size

    empty_trash(viewer) if way == "emptied" else work_after(viewer, days=31)

    assert (on_disk(viewer), usage_of(viewer).used) == ([], 0)
    assert list(table.query_all(Query.prefix(viewer.partition.key, "FILE"))) == []


def test_bytes_that_never_became_a_file_are_removed(viewer):
    store_bytes(viewer, b"abandoned", "a")
    add_file(viewer, b"kept", "b")

    work_after(viewer, hours=7)

    assert [path.read_bytes() for path in on_disk(viewer)] == [b"kept"]


def test_files_go_with_their_user(viewer):
    admin = new_viewer("admin", is_admin=True)
    thumbnail_of(viewer, add_file(viewer, picture(), "a.png"))
    assert [path.stat().st_mode & 0o777 for path in on_disk(viewer)] == [0o600, 0o600]

    delete_user(Viewer.load(admin.user_id), viewer.user_id)
    run_worker()

    assert not (settings.MEDIA_ROOT / viewer.user_id).exists()
