"""Text that is deleted for good leaves every host's disk."""

import random
import re
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine

from nexus_site.accounts.deletion import delete_user
from nexus_site.core.connection import configured_table
from nexus_site.features.trash.purging import empty_trash
from nexus_site.lib.moments import utc_now
from nexus_site.ops.maintenance.compacting import compact_if_due
from nexus_site.reads import catalogue
from nexus_site.reads.catalogue.erasures import Sweeper
from nexus_site.store import Delete, Key, Put
from notes_app.actions import create_note, delete_note, edit_note
from tests.support.app import run_worker
from tests.support.users import new_viewer


def held_in(folder):
    return b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())


def test_it_leaves_the_sqlite_file_and_its_log(viewer, table):
    note = create_note(viewer, title="zanzibar", body="quetzal " * 2000)
    edit_note(viewer, note.id, body="quetzal")
    delete_note(viewer, note.id)

    empty_trash(viewer)
    assert b"quetzal" not in held_in(table.path.parent)
    Sweeper().sweep()
    assert b"zanzibar" not in held_in(table.path.parent)


def test_stale_copies_within_pages_are_gone_after_a_day(settings, tmp_path):
    settings.NEXUS_DATA_DIR, chance, live = tmp_path, random.Random(0), {}
    (table := configured_table()).prepare()
    for batch in range(300):
        writes = []
        for number, name in enumerate(chance.sample(range(3000), 40), batch * 40):
            key, live[name] = Key("A", str(name)), f"<{number}>".encode()
            text = f"<{number}>" * chance.choice([1, 9, 30, 60, 200])
            writes.append(Put(key.attributes() | {"text": text}))
            if chance.random() < 0.5:
                writes[-1], live[name] = Delete(key), None
        table.transact(writes)
    compact_if_due()

    with time_machine.travel(utc_now() + timedelta(hours=25)):
        compact_if_due()

    assert set(re.findall(rb"<\d+>", held_in(tmp_path))) == set(live.values()) - {None}


@pytest.mark.parametrize("table", ["dynamo"], indirect=True)
@pytest.mark.parametrize("how", ["trash", "viewer", "long ago"])
def test_it_leaves_another_hosts_catalogue(viewer, stranger, settings, tmp_path, how):
    settings.NEXUS_STORE, here, there = "dynamodb", tmp_path / "here", tmp_path / "there"
    note, sweeper = create_note(viewer, title="zanzibar"), Sweeper()
    create_note(stranger, title="quetzal")
    settings.NEXUS_DATA_DIR = there
    there.mkdir()
    sweeper.sweep()
    catalogue.refresh(viewer), catalogue.refresh(stranger)

    settings.NEXUS_DATA_DIR = here
    if how == "viewer":
        delete_user(new_viewer("admin", is_admin=True), viewer.user_id)
        run_worker()
    else:
        delete_note(viewer, note.id)
        empty_trash(viewer)
    assert b"zanzibar" in held_in(there)
    settings.NEXUS_DATA_DIR = there
    with time_machine.travel(utc_now() + timedelta(days=9 if how == "long ago" else 0)):
        sweeper.sweep()

    assert b"zanzibar" not in held_in(there)
    assert (b"quetzal" in held_in(there)) is (how != "long ago")
