"""Every release must open what the first one stored. Never change format-1/ to make these pass."""

import json
import re
import shutil
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest

from nexus_site.core.kinds import all_kinds
from nexus_site.core.log import Change, changes_since
from nexus_site.core.revision import Revision
from nexus_site.core.viewer import Viewer
from nexus_site.ops.maintenance import format_2
from nexus_site.ops.maintenance.formats import migrate
from nexus_site.store import Key, item_size
from nexus_site.store.format import stored_format
from tests.maintenance.everything import fill_site
from tests.maintenance.format_1 import FOLDER
from tests.maintenance.observing import differences, observed
from tests.support.tables import DyingTable, Killed

EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


def test_the_sqlite_file_opens_whole(site, nexus):
    assert nexus("check-data") == "No problems found.\n"
    assert differences(EXPECTED["observed"], observed(EXPECTED["secrets"])) == []


def test_the_upgrade_keeps_epochs_so_that_no_phone_syncs_in_full(clock, move_to, nexus, tmp_path):
    shutil.copytree(FOLDER / "data", tmp_path / "site")
    table = move_to("site")

    def epochs():
        return {item["PK"]: item["epoch"] for item in table.scan() if item["SK"] == "REVISION"}

    before = epochs()
    nexus("upgrade")

    assert stored_format(table) == 2
    assert epochs() == before != {}


@pytest.mark.parametrize("lost", [None, "CHANGE#000000000003"])
def test_every_change_is_packed_with_all_that_it_said(clock, move_to, nexus, tmp_path, lost):
    shutil.copytree(FOLDER / "data", tmp_path / "site")
    table, stored = move_to("site"), defaultdict(list)
    for item in sorted(table.scan(), key=Key.of):
        if item["SK"] == lost:
            table.delete(Key.of(item))
        elif item["SK"].startswith("CHANGE#"):
            stored[item["PK"].removeprefix("USER#")].append(Change.model_validate(item))

    nexus("upgrade")
    clock.shift(timedelta(hours=1))

    assert {id_: list(changes_since(Viewer.load(id_), 0)) for id_ in stored} == stored != {}
    assert [item for item in table.scan() if item["SK"].startswith("CHANGE#")] == []


def test_the_migration_changes_nothing_when_it_runs_again(site):
    before = {Key.of(item): item for item in site.scan()}
    format_2.migrate(site)

    assert {Key.of(item): item for item in site.scan()} == before


def test_a_migration_that_is_killed_after_each_write_gets_there(clock, move_to, nexus, tmp_path):
    shutil.copytree(FOLDER / "data", tmp_path / "site")
    table, attempts = move_to("site"), 0

    while stored_format(table) == 1 and attempts < 50:
        attempts += 1
        with suppress(Killed):
            migrate(DyingTable(table, writes=attempts))

    assert (attempts > 1, nexus("check-data")) == (True, "No problems found.\n")
    assert differences(EXPECTED["observed"], observed(EXPECTED["secrets"])) == []


@pytest.mark.parametrize("store", ["sqlite", "dynamodb"])
def test_the_backup_opens_whole(clock, move_to, nexus, store):
    move_to("new", store)
    nexus("restore", FOLDER / "backup.zip")

    assert differences(EXPECTED["observed"], observed(EXPECTED["secrets"])) == []


def size_without(stored, groups):
    head = Revision.model_validate(stored | {"recent": b""})
    kept = {
        field: {name: value for name, value in getattr(head, field).items() if name not in groups}
        for field in ("counts", "marks", "mark_tags")
    }
    return item_size(head.changed(**kept).item(stored["PK"]))


def test_the_sample_site_is_healthy_and_has_every_documented_item(clock, move_to, nexus):
    table = move_to("new")
    nexus("upgrade")
    fill_site()
    page = Path(__file__).parents[2].joinpath("docs", "data-model.md").read_text(encoding="utf-8")
    rows = page.partition("## A user's items")[2].partition("CalDAV keeps")[0]
    cells = " ".join(re.findall(r"^\| (`.*?) \|", rows, re.MULTILINE))
    registered = {name for kind in all_kinds() for name in kind.repository.stored_types}
    wanted = registered | set(re.findall(r"`([A-Z_]+)", cells))

    keys = (key for item in table.scan() for name, key in item.items() if name[-2:] in ("PK", "SK"))
    # A reader's rows are documented by their ends. A batch's note lasts only while it is written.
    ends = (re.sub(r"^MAIL_READER#\w+#(?!REVIEW)", "", key) for key in keys)
    missing = wanted - {key.partition("#")[0] for key in ends} - {"WRITTEN_AHEAD"}
    assert missing == set(), "Add one of each to tests/maintenance/everything.py."
    # Even with every kind in use, a head costs one write unit. It has room for a few changes
    # with the apps that everyone has, and for one with all the optional apps too.
    heads = [item for item in table.scan() if item["SK"] == "REVISION"]
    optional = {kind.type for kind in all_kinds() if kind.app}
    assert max(size_without(head, optional) for head in heads) < 750
    assert max(size_without(head, set()) for head in heads) < 850
    assert nexus("check-data") == "No problems found.\n"


def test_the_comparison_allows_only_new_fields():
    assert differences({"a": [{"b": 1}]}, {"a": [{"b": 1, "new": 2}]}) == []
    assert len(differences({"a": [1], "b": None, "c": 1}, {"a": [1, 2], "c": 2})) == 3
