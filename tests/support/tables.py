"""Fresh tables on either back end, and wrappers that count calls, die, or make indexes lag."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from nexus_site.store import Key, Table
from nexus_site.store.sqlite import SqliteTable


@pytest.fixture
def sqlite_table(tmp_path):
    table = SqliteTable(tmp_path / "table.sqlite3")
    table.prepare()
    return table


@pytest.fixture
def dynamo_table(dynamodb_env):
    from nexus_site.store.dynamodb import DynamoTable, Patience

    # moto on a busy machine is far slower than DynamoDB.
    patience = Patience(timeout=30, stream_poll=0.02)
    table = DynamoTable(dynamodb_env["NEXUS_TABLE"], patience=patience)
    table.prepare()
    return table


@pytest.fixture(params=["sqlite", "dynamo"])
def any_table(request):
    return request.getfixturevalue(f"{request.param}_table")


class TableWrapper(Table):
    """Passes every call on to another table."""

    def __init__(self, inner):
        self.inner = inner
        self.indexes_lag = inner.indexes_lag

    def forward(self, name, *arguments):
        return getattr(self.inner, name)(*arguments)

    def prepare(self):
        self.forward("prepare")

    def get(self, key):
        return self.forward("get", key)

    def batch_get(self, keys):
        return self.forward("batch_get", keys)

    def query(self, query):
        return self.forward("query", query)

    def put(self, item, expect=None):
        self.forward("put", item, expect)

    def delete(self, key, expect=None):
        self.forward("delete", key, expect)

    def transact(self, writes):
        self.forward("transact", writes)

    def scan(self):
        return self.forward("scan")

    def wait_for_changes(self, partition_prefix, timeout):
        return self.forward("wait_for_changes", partition_prefix, timeout)

    def purge_expired(self):
        self.forward("purge_expired")


class CountingTable(TableWrapper):
    """Lists its calls by name in `calls`. A query of an index is like "query:GSI1-YearView"."""

    def __init__(self, inner):
        super().__init__(inner)
        self.calls = []

    def forward(self, name, *arguments):
        index = arguments[0].index if name == "query" else None
        self.calls.append(f"query:{index.value}" if index else name)
        return super().forward(name, *arguments)


class Killed(BaseException):
    pass


class DyingTable(TableWrapper):
    """Lets so many writes through. After that, every call is the end of the process."""

    def __init__(self, inner, writes):
        super().__init__(inner)
        self.left = writes

    def forward(self, name, *arguments):
        self.left -= name in ("put", "delete", "transact")
        if self.left < 0:
            raise Killed
        return super().forward(name, *arguments)


class LaggingTable(TableWrapper):
    """Its indexes show the table as it was when wrapped, or at the last `catch_up()`."""

    def __init__(self, inner):
        super().__init__(inner)
        self.indexes_lag = True
        self._folder = TemporaryDirectory()
        self._snapshot = SqliteTable(Path(self._folder.name) / "snapshot.sqlite3")
        self._snapshot.prepare()
        self.catch_up()

    def catch_up(self):
        old, new = ({Key.of(item): item for item in t.scan()} for t in (self._snapshot, self.inner))
        for key in old.keys() - new.keys():
            self._snapshot.delete(key)
        for key, item in new.items():
            if item != old.get(key):
                self._snapshot.put(item)

    def query(self, query):
        return self._snapshot.query(query) if query.index else super().query(query)
