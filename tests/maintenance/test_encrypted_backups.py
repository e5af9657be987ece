import errno
from datetime import timedelta

import pyrage
import pytest
from django.core.management import CommandError

from nexus_site.accounts.lost_secrets import lost_secrets
from nexus_site.features.files.actions import add_file, delete_file
from nexus_site.features.trash.purging import empty_trash
from nexus_site.ops.maintenance.backups import age
from nexus_site.ops.maintenance.backups.folder import BackupFolder
from nexus_site.ops.maintenance.backups.nightly import back_up_if_due
from tests.export.life import members
from tests.maintenance.observing import differences, observed
from tests.maintenance.test_format_1 import EXPECTED


@pytest.fixture
def new_key(tmp_path):
    def make(name="key.txt"):
        identity = pyrage.x25519.Identity.generate()
        (tmp_path / name).write_text(f"# public key: {identity.to_public()}\n{identity}\n")
        return str(identity.to_public()), tmp_path / name

    return make


def test_it_restores_whole_on_a_new_machine_with_only_its_age_key(
    site, owner, nexus, move_to, new_key, settings, tmp_path
):
    (recipient, key), path = new_key(), tmp_path / "out.zip.age"
    for _ in range(2):
        nexus("backup", path, "--recipient", new_key("other.txt")[0], "--recipient", recipient)
    assert "items.jsonl" in members(pyrage.decrypt(path.read_bytes(), age.identities_in(key)))
    settings.SECRET_KEY = "another secret key, made up for the tests"
    move_to("new")

    assert nexus("restore", path, "--identity", key).count("\n") == 1
    assert lost_secrets(owner) == []
    assert differences(EXPECTED["observed"], observed(EXPECTED["secrets"])) == []


def test_a_mistake_is_named_and_changes_nothing(site, nexus, new_key, tmp_path):
    (recipient, key), path = new_key(), tmp_path / "out.zip.age"
    nexus("backup", path, "--recipient", recipient)
    (cut := tmp_path / "cut.age").write_bytes(path.read_bytes()[:-1])
    private, before = key.read_text().split()[-1], path.read_bytes()

    for words, cause in [
        (["restore", path], "--identity"),
        (["restore", path, "--identity", new_key("other.txt")[1]], "another key"),
        (["restore", path, "--identity", path], "not an age identity"),
        (["restore", cut, "--identity", key], "damaged"),
        (["backup", path], "--recipient"),
        (["backup", path, "--recipient", private], "age public key"),
    ]:
        with pytest.raises(CommandError, match=cause) as refusal:
            nexus(*words)
        assert private not in str(refusal.value)
    assert path.read_bytes() == before


@pytest.mark.parametrize("size", [10, 2**20])
def test_a_full_disk_under_the_encryption_is_an_error(new_key, size):
    class Full:
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"), age.encrypting(Full(), [new_key()[0]]) as stream:
        stream.write(bytes(size))


def test_nightly_ones_encrypt_their_files_and_rotate(
    site, owner, clock, nexus, new_key, settings, move_to
):
    settings.NEXUS_BACKUPS = 1
    file = add_file(owner, b"my diary, in plain words", "diary.txt")
    back_up_if_due(site)

    def next_night(key_name):
        recipient, key = new_key(key_name)
        settings.NEXUS_BACKUP_RECIPIENTS = [recipient]
        clock.shift(timedelta(days=1))
        back_up_if_due(site)
        return key, [path for path in settings.NEXUS_BACKUP_DIR.rglob("*") if path.is_file()]

    _, first = next_night("first.txt")
    held = b"".join(str(path).encode() + path.read_bytes() for path in first)
    assert b"my diary" not in held
    assert file.sha256.encode() not in held
    assert {path.suffix for path in first} == {".age", ".files", ""}
    delete_file(owner, file.id)
    empty_trash(owner)
    key, second = next_night("second.txt")
    assert {path.name for path in set(first) & set(second)} == {".lock"}

    [path] = BackupFolder.configured().backups("*")
    move_to("new")
    assert "Restored 2 users" in nexus("restore", path, "--identity", key)
    assert nexus("check-data") == "No problems found.\n"
