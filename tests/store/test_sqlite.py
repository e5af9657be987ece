"""What only the SQLite back end has to get right: its file, and the processes that share it."""

import multiprocessing
import sqlite3
from contextlib import closing, suppress

import pytest

from nexus_site.store import ConditionFailed, Put, Unavailable
from nexus_site.store.format import open_table
from nexus_site.store.sqlite import SqliteTable
from tests.store.samples import A, B, expired, item


def run_in_forks(count, work):
    processes = [multiprocessing.get_context("fork").Process(target=work) for _ in range(count)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * count


def test_the_files_are_private_and_commits_are_durable(tmp_path):
    table = open_table(SqliteTable(tmp_path / "new folder" / "50% #1?.sqlite3"))

    assert [path.stat().st_mode & 0o777 for path in table.path.parent.iterdir()] == [0o600] * 3
    with table._pool.use() as database:
        assert database.execute("PRAGMA journal_mode").fetchall() == [("wal",)]
        assert database.execute("PRAGMA synchronous").fetchall() == [(2,)]


def test_several_processes_can_create_the_table_at_once(tmp_path):
    path = tmp_path / "table.sqlite3"

    run_in_forks(6, lambda: open_table(SqliteTable(path)))

    assert len(list(SqliteTable(path).scan())) == 1


def test_forked_writers_lose_no_update_and_wake_the_parent(sqlite_table):
    def count_to_20():
        done = 0
        while done < 20:
            with suppress(ConditionFailed):
                count = sqlite_table.get(A)["count"]
                sqlite_table.put(item(count=count + 1), {"count": count})
                done += 1

    sqlite_table.put(item(count=0))
    sqlite_table.wait_for_changes("P", 0)

    run_in_forks(4, count_to_20)

    assert sqlite_table.get(A)["count"] == 80
    assert sqlite_table.wait_for_changes("P", 0)


def test_a_held_lock_stops_writes_but_not_reads(sqlite_table):
    table = SqliteTable(sqlite_table.path, lock_timeout=0.05)
    table.put(item())

    with closing(sqlite3.connect(table.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Unavailable, match="locked"):
            table.put(item("B"))
        assert table.get(A) == item()

    table.put(item("B"))
    assert table.get(B) == item("B")


def test_a_full_disk_refuses_the_whole_transaction(sqlite_table):
    sqlite_table.put(item())
    with sqlite_table._pool.use() as database:
        database.execute("PRAGMA max_page_count = 20")

    with pytest.raises(Unavailable, match="full"):
        sqlite_table.transact([Put(item("B")), Put(item("C", text="x" * 300_000))])

    assert list(sqlite_table.scan()) == [item()]


def test_a_file_that_is_not_a_database_is_unavailable_and_left_alone(tmp_path):
    path = tmp_path / "table.sqlite3"
    path.write_text("Not a database. " * 100)
    table = SqliteTable(path)

    for use in (table.prepare, lambda: table.get(A), lambda: table.put(item())):
        with pytest.raises(Unavailable, match="not a database"):
            use()

    assert not table.wait_for_changes("P", 0)
    assert path.read_text() == "Not a database. " * 100


def test_a_missing_file_is_not_mistaken_for_an_empty_table(tmp_path):
    with pytest.raises(Unavailable):
        SqliteTable(tmp_path / "table.sqlite3").get(A)

    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_cannot_be_made_is_unavailable(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(Unavailable, match="Cannot create"):
        SqliteTable(tmp_path / "file" / "table.sqlite3").prepare()


def test_purging_removes_every_expired_row(sqlite_table):
    sqlite_table.put(item())
    for batch in range(3):
        sqlite_table.transact([Put(expired(f"{batch}-{number}")) for number in range(100)])

    sqlite_table.purge_expired()

    with closing(sqlite3.connect(sqlite_table.path)) as database:
        assert database.execute("SELECT SK FROM items").fetchall() == [("A",)]


def test_a_scan_sees_each_item_once_while_it_is_rewritten(sqlite_table):
    for batch in range(3):
        sqlite_table.transact([Put(item(str(number), str(batch))) for number in range(100)])

    scan = sqlite_table.scan()
    sqlite_table.put(next(scan) | {"seen": True})

    assert len(list(scan)) == 299


def test_true_is_not_the_number_one(sqlite_table):
    # Outside the contract suite, because moto takes the two for equal.
    sqlite_table.put(item(flag=True))

    with pytest.raises(ConditionFailed):
        sqlite_table.delete(A, {"flag": 1})
