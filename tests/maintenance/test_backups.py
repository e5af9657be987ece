import json
import stat
from itertools import count
from zipfile import ZipFile

import boto3
import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from nexus_site import environment
from nexus_site.accounts import users
from nexus_site.core.viewer import Viewer
from nexus_site.features.files.actions import add_file
from nexus_site.features.files.repository import files
from nexus_site.features.files.storage import open_bytes, path_of_bytes
from nexus_site.lib.encryption import decrypt, map_secrets
from nexus_site.ops.maintenance.backups import snapshot
from nexus_site.ops.maintenance.backups.writing import write_backup
from nexus_site.ops.maintenance.locks import sharing_the_data
from nexus_site.ops.maintenance.restoring import restore_backup
from nexus_site.store import Key, StoreError, Unavailable
from nexus_site.store.dynamodb import DynamoTable
from nexus_site.store.format import open_table
from notes_app.actions import create_note
from notes_app.repository import notes
from tests.export.life import members, zipped
from tests.maintenance.format_1 import FOLDER
from tests.support.server import Server
from tests.support.tables import TableWrapper
from tests.support.users import new_viewer

BACKUP = FOLDER / "backup.zip"


def contents(table):
    items = (item for item in table.scan() if item["SK"] not in ("WORKER", "BACKUP"))
    return {Key.of(item): map_secrets(item, decrypt) | {"epoch": None} for item in items}


def epochs(table):
    return {item["epoch"] for item in table.scan() if item["SK"] == "REVISION"}


def test_everything_moves_to_dynamodb_and_s3_and_back(
    site, owner, move_to, nexus, tmp_path, settings, dynamodb_env, monkeypatch
):
    before, seen, in_a_folder = contents(site), epochs(site), settings.STORAGES
    nexus("backup", tmp_path / "out.zip")
    monkeypatch.setenv("NEXUS_S3_BUCKET", bucket := dynamodb_env["NEXUS_TABLE"])
    s3 = boto3.Session().client("s3", endpoint_url=dynamodb_env["AWS_ENDPOINT_URL"])
    s3.create_bucket(Bucket=bucket, CreateBucketConfiguration={"LocationConstraint": "eu-west-1"})
    settings.STORAGES = in_a_folder | {"default": environment.file_storage()}
    move_to("cloud", "dynamodb")
    nexus("restore", tmp_path / "out.zip")
    assert nexus("check-data") == "No problems found.\n"
    assert "2 users" in nexus("backup", tmp_path / "back.zip")
    settings.STORAGES = in_a_folder
    home = move_to("home")
    nexus("restore", tmp_path / "back.zip")

    def stored(name):
        folder = tmp_path / name / "files"
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    assert contents(home) == before
    assert stored("home") == stored("site") != {}
    assert len(epochs(home) | seen) == 4
    assert stat.S_IMODE((tmp_path / "out.zip").stat().st_mode) == 0o600


def test_a_sqlite_snapshot_misses_what_is_written_while_it_is_read(site, owner):
    before, reading = list(site.scan()), snapshot.items_of(site)
    first = next(reading)
    create_note(owner, title="Too late")

    assert [first, *reading] == before


@pytest.mark.parametrize("writes", [2, 100])
def test_an_account_that_changes_during_a_paged_read_restores_soundly(
    move_to, nexus, tmp_path, writes
):
    table = open_table(move_to("busy"))
    viewer, numbers = new_viewer("owner"), count()

    class Busy(TableWrapper):
        def query_all(self, query):
            for item in self.inner.query_all(query):
                yield item
                if item["SK"] == "REVISION" and (n := next(numbers)) < writes:
                    create_note(viewer, title=f"Note {n}", body="[[First]]")

    create_note(viewer, title="First")
    write_backup(Busy(table), tmp_path / "busy.zip")
    written = list(notes.every(viewer))
    move_to("calm")
    nexus("restore", tmp_path / "busy.zip")
    viewer.refresh()

    assert list(notes.every(viewer)) == written
    assert nexus("check-data") == "No problems found.\n"
    assert create_note(viewer, title="Next").version == 1


def test_data_is_replaced_only_when_asked_and_never_under_a_server(site, owner, nexus):
    original = contents(site)
    later = add_file(owner, b"later", "later.txt")
    changed = contents(site)

    with pytest.raises(CommandError, match="--overwrite"):
        nexus("restore", BACKUP)
    with sharing_the_data(), pytest.raises(CommandError, match="Stop it first"):
        nexus("restore", BACKUP, "--overwrite")
    assert "Verified 2 users" in nexus("restore", BACKUP, "--verify")
    assert contents(site) == changed

    nexus("restore", BACKUP, "--overwrite")
    assert contents(site) == original
    assert not default_storage.exists(path_of_bytes(owner.user_id, later.id, later.sha256))


def with_member(name, edit):
    def spoil(data):
        found = members(data)
        chosen = next(each for each in found if each.startswith(name))
        return zipped(found | {chosen: edit(found[chosen])})

    return spoil


def with_manifest(**fields):
    return with_member("nexus-backup", lambda text: json.dumps(json.loads(text) | fields))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: b"BEGIN:VCALENDAR", "not a Nexus backup"),
        (lambda data: zipped({"notes/a.md": "a"}), "not a Nexus backup"),
        (lambda data: b"SQLite format 3\0", "is a SQLite file"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:], "is damaged"),
        (with_member("items", lambda text: text.replace(b"Boxes", b"Foxes")), "checksum"),
        (with_member("files/", lambda text: text + b"!"), "1 of the files"),
        (with_member("nexus-backup", lambda text: "[]"), "is damaged"),
        (with_manifest(formatVersion=999), "newer format"),
        (with_manifest(layout=999), "newer format"),
        (with_manifest(files={"../secret-key": "0"}), "leads out of the storage"),
    ],
)
def test_an_unsound_file_is_refused_with_its_cause(site, nexus, tmp_path, spoil, cause):
    before = list(site.scan())
    (tmp_path / "bad.zip").write_bytes(spoil(BACKUP.read_bytes()))

    with pytest.raises(CommandError, match=cause):
        nexus("restore", tmp_path / "bad.zip", "--overwrite")
    assert list(site.scan()) == before


@pytest.mark.parametrize("batches", [0, 1, 4])
def test_an_interrupted_restore_blocks_the_table_until_it_is_run_again(site, nexus, batches):
    original, done = contents(site), count()

    class Failing(TableWrapper):
        def transact(self, writes):
            if next(done) == batches:
                raise Unavailable("gone")
            super().transact(writes)

    with pytest.raises(Unavailable):
        restore_backup(Failing(site), BACKUP, overwrite=True)
    with pytest.raises(StoreError, match="restore"):
        open_table(site)

    nexus("restore", BACKUP)
    assert contents(open_table(site)) == original


def test_a_failed_backup_leaves_the_last_one(site, nexus, tmp_path, monkeypatch):
    (folder := tmp_path / "out").mkdir()
    nexus("backup", folder / "a.zip")
    earlier = (folder / "a.zip").read_bytes()

    def fill_the_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(ZipFile, "writestr", fill_the_disk)
    with pytest.raises(CommandError, match="No space left"):
        nexus("backup", folder / "a.zip")
    with pytest.raises(CommandError, match="is not a backup"):
        nexus("backup", site.path)
    assert [path.read_bytes() for path in folder.iterdir()] == [earlier]


def test_a_lost_file_is_named_and_the_rest_is_kept(owner, nexus, move_to, tmp_path):
    lost, kept, *_ = files.every(owner)
    default_storage.delete(path := path_of_bytes(owner.user_id, lost.id, lost.sha256))

    assert f"lost or damaged {path}" in nexus("backup", tmp_path / "a.zip")
    move_to("new")
    nexus("restore", tmp_path / "a.zip")
    with open_bytes(owner, kept) as stream:
        assert len(stream.read()) == kept.size


def test_the_commands_beside_a_running_server(tmp_path, move_to, nexus):
    with Server(tmp_path) as server:
        name = server.add_user(with_sample=True).name
        assert "1 user," in server.manage("backup", str(tmp_path / "live.zip"))
        move_to("data")
        assert nexus("check-data") == "No problems found.\n"
        with pytest.raises(CommandError, match="Stop it first"):
            nexus("restore", tmp_path / "live.zip", "--overwrite")
    move_to("new")
    nexus("restore", tmp_path / "live.zip")

    assert Viewer.load(users.named(name).id).revision.count("TASK") > 0


def test_a_backup_replaces_only_a_backup(site, nexus, tmp_path):
    (other := tmp_path / "photos.zip").write_bytes(held := zipped({"a.jpg": b"a picture"}))
    with pytest.raises(CommandError, match="is not a backup"):
        nexus("backup", other)
    assert other.read_bytes() == held
    nexus("backup", tmp_path / "a.zip")
    assert "Backed up" in nexus("backup", tmp_path / "a.zip")


def test_a_restore_waits_longer_for_dynamodb_than_a_page_does(move_to, nexus, monkeypatch):
    move_to("cloud", "dynamodb")
    waits = set()

    def noting(table, writes):
        waits.add(table._client._boto.meta.config.read_timeout)
        raise Unavailable("enough")

    monkeypatch.setattr(DynamoTable, "transact", noting)
    with pytest.raises(Unavailable):
        nexus("restore", BACKUP)
    assert waits == {60}


def test_a_mistyped_folder_does_not_pass_the_check(move_to, nexus):
    table = move_to("mistyped")
    with pytest.raises(Unavailable, match="mistyped"):
        nexus("check-data")
    assert not table.path.exists()
