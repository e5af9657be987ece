import os
import subprocess
import sys

import boto3
import pytest
from django.core.management import CommandError

from nexus_site.features.jobs import heartbeat
from nexus_site.ops.maintenance.backups import atomic_files
from nexus_site.ops.maintenance.formats import migrate
from nexus_site.ops.maintenance.workers import announcing_worker
from nexus_site.store.format import format_item, open_table
from tests.maintenance.format_1 import FOLDER

RESTORE = ("restore", FOLDER / "backup.zip", "--overwrite")
KILLED_WRITER = """
import os, pathlib, sys
from nexus_site.ops.maintenance.backups import atomic_files
if sys.argv[2] == "named":
    atomic_files._open_nameless = lambda folder: None
with atomic_files.writing_whole(pathlib.Path(sys.argv[1])) as file:
    file.write(bytes(2**20))
    os.kill(os.getpid(), 9)
"""


def test_restore_refuses_while_any_hosts_worker_runs(clock, move_to, nexus):
    open_table(move_to("cloud", "dynamodb"))
    with announcing_worker():
        with announcing_worker():
            heartbeat.beat()
        with pytest.raises(CommandError, match="A worker is running on"):
            nexus(*RESTORE)

    assert "Restored" in nexus(*RESTORE)


def test_a_worker_that_has_only_a_heartbeat_counts_until_it_falls_silent(clock, move_to, nexus):
    open_table(move_to("cloud", "dynamodb"))
    heartbeat.beat()
    with pytest.raises(CommandError, match="some host"):
        nexus(*RESTORE)
    clock.shift(91)

    assert "Restored" in nexus(*RESTORE)


def test_point_in_time_recovery_is_on_for_a_new_or_upgraded_table(move_to, dynamodb_env):
    table = open_table(move_to("cloud", "dynamodb"))
    aws = boto3.Session().client("dynamodb", endpoint_url=dynamodb_env["AWS_ENDPOINT_URL"])

    def status():
        backups = aws.describe_continuous_backups(TableName=table.name)
        recovery = backups["ContinuousBackupsDescription"]["PointInTimeRecoveryDescription"]
        return recovery["PointInTimeRecoveryStatus"]

    assert status() == "ENABLED"
    off = {"PointInTimeRecoveryEnabled": False}
    aws.update_continuous_backups(TableName=table.name, PointInTimeRecoverySpecification=off)
    open_table(table)
    assert status() == "DISABLED"
    table.put(format_item(1))
    migrate(table)
    assert status() == "ENABLED"


def kill_a_writer(target, sort):
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER, target, sort]).returncode == -9


def test_a_killed_backup_leaves_nothing(tmp_path):
    if (handle := atomic_files._open_nameless(tmp_path)) is None:
        pytest.skip("This file system has no nameless files.")
    os.close(handle)
    (target := tmp_path / "out.zip").write_text("earlier")

    kill_a_writer(target, "nameless")

    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_where_a_draft_needs_a_name_the_next_backup_removes_it(tmp_path, monkeypatch):
    monkeypatch.setattr(atomic_files, "_open_nameless", lambda folder: None)
    kill_a_writer(tmp_path / "killed.zip", "named")
    assert len(list(tmp_path.iterdir())) == 1

    with (
        atomic_files.writing_whole(tmp_path / "slow.zip"),
        atomic_files.writing_whole(tmp_path / "quick.zip"),
    ):
        pass

    assert sorted(path.name for path in tmp_path.iterdir()) == ["quick.zip", "slow.zip"]
