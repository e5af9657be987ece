import pytest
from django.core.management import CommandError

from nexus_site.core.viewer import Viewer
from nexus_site.ops.maintenance.backups.reading import open_backup
from nexus_site.ops.maintenance.formats import MIGRATIONS
from nexus_site.ops.serving.management.commands import serve
from nexus_site.store import Key, StoreError
from nexus_site.store import format as formats
from notes_app.repository import notes
from tests.maintenance.format_1 import FOLDER

THIS = formats.FORMAT_VERSION


def capitalise_notes(table):
    for item in table.scan():
        if item.get("entityType") == "NOTE":
            table.put(item | {"title": item["title"].upper()})


def is_migrated(viewer):
    return {note.title.isupper() for note in notes.every(viewer)} == {True}


@pytest.fixture
def next_release(owner, monkeypatch):
    monkeypatch.setattr(formats, "FORMAT_VERSION", THIS + 1)
    monkeypatch.setitem(MIGRATIONS, THIS, capitalise_notes)


def backups(settings):
    return list(settings.NEXUS_BACKUP_DIR.glob(f"*-format-{THIS}-*.zip"))


def test_every_earlier_format_has_a_migration():
    assert sorted(MIGRATIONS) == list(range(1, THIS))


def test_serve_backs_up_and_then_migrates(site, owner, next_release, nexus, settings, monkeypatch):
    before = {Key.of(item): item for item in site.scan()}
    with pytest.raises(StoreError, match="nexus upgrade"):
        formats.open_table(site)
    monkeypatch.setattr(serve, "supervise", lambda *_: 0)

    with pytest.raises(SystemExit):
        nexus("serve", "--bind", "127.0.0.1:0")

    [path] = backups(settings)
    with open_backup(path) as backup:
        assert {Key.of(item): item for item in backup.items()} == before
    assert formats.stored_format(site) == THIS + 1
    assert is_migrated(owner)
    assert Viewer.load(owner.user_id).revision.epoch != owner.revision.epoch


def test_nothing_is_migrated_without_a_backup(site, owner, next_release, nexus, settings):
    settings.NEXUS_BACKUP_DIR = site.path / "not a folder"

    with pytest.raises(CommandError, match="Cannot write"):
        nexus("upgrade")
    assert not is_migrated(owner)


def test_a_second_attempt_keeps_the_first_backup(owner, next_release, nexus, settings, clock):
    MIGRATIONS[THIS] = lambda table: 1 / 0
    with pytest.raises(CommandError, match=r"Start again .* --overwrite --keep-format"):
        nexus("upgrade")
    first = backups(settings)
    clock.shift(5)
    MIGRATIONS[THIS] = capitalise_notes
    nexus("upgrade")

    assert backups(settings) == first != []
    assert is_migrated(owner)


def test_an_older_backup_is_migrated_as_it_is_restored(owner, next_release, move_to, nexus):
    table = move_to("new")
    nexus("restore", FOLDER / "backup.zip")

    assert formats.stored_format(table) == THIS + 1
    assert is_migrated(owner)
