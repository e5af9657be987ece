import os
import shutil
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from django.core.management import CommandError
from django.urls import reverse

from nexus_site.core.trash_entry import trash
from nexus_site.features.files.actions import add_file, delete_file
from nexus_site.features.files.storage import open_bytes, path_of_bytes
from nexus_site.features.trash.purging import delete_for_good
from nexus_site.ops.maintenance.backups import nightly
from nexus_site.ops.maintenance.backups.folder import BackupFolder
from nexus_site.ops.maintenance.backups.nightly import back_up_if_due
from nexus_site.store.format import open_table
from tests.maintenance.format_1 import FOLDER
from tests.support.users import signed_in

WARNING = "The nightly backup needs attention"


def nights():
    return sorted(path.stem[-5:] for path in BackupFolder.configured().folder.glob("*.zip"))


def admin_page(viewer, name="admin-worker"):
    return signed_in(viewer).get(reverse(name)).text


def test_backups_rotate_and_share_their_files(site, owner, clock, settings, move_to, nexus):
    settings.NEXUS_BACKUPS, backups = 2, BackupFolder.configured()
    file = add_file(owner, b"short-lived", "a.bin")
    path = path_of_bytes(owner.user_id, file.id, file.sha256)
    back_up_if_due(site)
    assert backups.file(path).samefile(settings.MEDIA_ROOT / path)
    delete_file(owner, file.id)
    delete_for_good(owner, next(each.id for each in trash.every(owner) if each.item_id == file.id))

    clock.shift(timedelta(hours=19))
    back_up_if_due(site)
    assert nights() == ["03-22"]
    clock.shift(timedelta(hours=1))
    back_up_if_due(site)
    shutil.copytree(backups.folder, copy := backups.folder.with_name("copy"))
    clock.shift(timedelta(days=1))
    back_up_if_due(site)
    assert nights() == ["03-23", "03-24"]
    assert not backups.file(path).exists()

    move_to("new")
    nexus("restore", oldest := copy / backups.path("nightly-2027-03-22").name)
    with open_bytes(owner, file) as stream:
        assert stream.read() == b"short-lived"
    (copy / "files" / path).unlink()
    with pytest.raises(CommandError, match="--skip-damaged-files"):
        nexus("restore", oldest, "--overwrite")
    assert path in nexus("restore", oldest, "--overwrite", "--skip-damaged-files")


def test_files_are_copied_where_they_cannot_be_linked(site, nexus, monkeypatch, settings):
    def refuse(source, target, link=os.link, **options):
        if Path(source).is_relative_to(settings.MEDIA_ROOT):
            raise OSError(18, "Invalid cross-device link")
        link(source, target, **options)

    monkeypatch.setattr(os, "link", refuse)
    back_up_if_due(site)

    assert "5 files" in nexus(
        "restore", BackupFolder.configured().path("nightly-2027-03-22"), "--verify"
    )


def test_the_admin_sees_a_full_disk_until_a_backup_succeeds(site, owner, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5 * 2**20))
        back_up_if_due(site)
    assert nights() == []
    assert "5 MB free" in admin_page(owner)
    assert WARNING in admin_page(owner, "admin-users")

    back_up_if_due(site)
    assert WARNING not in admin_page(owner)


def test_the_admin_sees_that_backups_have_stopped(owner, clock, settings):
    clock.shift(timedelta(days=3))
    assert "over two days" in admin_page(owner)
    settings.NEXUS_BACKUPS = 0
    assert WARNING not in admin_page(owner)


def test_a_second_worker_leaves_it_to_the_first(site, owner):
    with BackupFolder.configured().locked():
        back_up_if_due(site)

    assert nights() == []
    assert WARNING not in admin_page(owner)


def test_a_table_with_no_users_is_not_backed_up(move_to):
    back_up_if_due(open_table(move_to("empty")))

    assert nights() == []


@pytest.mark.parametrize(
    ("store", "kept", "threads"), [("sqlite", 7, 1), ("sqlite", 0, 0), ("dynamodb", 7, 1)]
)
def test_either_back_end_is_backed_up_when_on(settings, monkeypatch, store, kept, threads):
    settings.NEXUS_STORE, settings.NEXUS_BACKUPS, started = store, kept, []
    monkeypatch.setattr(nightly.Thread, "start", lambda thread: started.append(thread))
    nightly.start_nightly_backups()

    assert len(started) == threads


def test_the_files_of_a_later_releases_backup_are_kept(site):
    backups = BackupFolder.configured()
    (kept := backups.file("user/files/id/bytes")).parent.mkdir(parents=True)
    kept.touch()
    with ZipFile(later := backups.path("format-99-then"), "w") as archive:
        archive.writestr("nexus-backup.json", '{"layout": 99}')
    backups.drop_unused_files()
    assert kept.exists()
    later.write_bytes(b"PK, cut short")
    backups.drop_unused_files()
    assert not kept.exists()


def test_one_host_backs_up_a_shared_table_each_night(clock, move_to, nexus, settings, tmp_path):
    table = move_to("cloud", "dynamodb")
    nexus("restore", FOLDER / "backup.zip")

    def nights_of(folder):
        settings.NEXUS_BACKUP_DIR = tmp_path / folder
        back_up_if_due(table)
        return nights()

    settings.NEXUS_BACKUP_RECIPIENTS = ["mistyped"]
    assert nights_of("failing") == []
    settings.NEXUS_BACKUP_RECIPIENTS = []
    assert (nights_of("first"), nights_of("second")) == (["03-22"], [])
    clock.shift(timedelta(days=1))
    assert nights_of("second") == ["03-23"]
    assert "2 users" in nexus(
        "restore", BackupFolder.configured().path("nightly-2027-03-23"), "--verify"
    )


def test_the_admin_is_warned_while_backups_share_the_datas_disk(owner, settings):
    assert "same disk" in admin_page(owner)
    assert "same disk" in admin_page(owner, "admin-users")
    # Every Unix has this on a file system of its own. Nothing is written there.
    settings.NEXUS_BACKUP_DIR = Path("/dev/backups")
    assert "same disk" not in admin_page(owner)
