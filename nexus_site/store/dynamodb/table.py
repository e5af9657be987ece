"""The table's operations as calls to DynamoDB."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from uuid import uuid4

import boto3
from botocore.exceptions import BotoCoreError

from nexus_site.store import rules
from nexus_site.store.dynamodb.client import AwsClient, AwsError, Patience
from nexus_site.store.dynamodb.codec import Json, decode, encode
from nexus_site.store.dynamodb.definition import enable_recovery, ensure_table
from nexus_site.store.dynamodb.expressions import query_parameters, write_parameters
from nexus_site.store.dynamodb.stream import StreamWatcher
from nexus_site.store.errors import ConditionFailed, Contended, RuleBroken, Unavailable
from nexus_site.store.table import (
    Add,
    Check,
    Delete,
    Expected,
    Item,
    Key,
    Page,
    Put,
    Query,
    Table,
    Write,
)

MAX_BATCH_KEYS = 100
_ACTIONS = {Put: "Put", Delete: "Delete", Check: "ConditionCheck", Add: "Update"}


class _PartlyRead(Unavailable):
    """A batch came back with keys left to read."""


class DynamoTable(Table):
    indexes_lag = True

    def __init__(self, name: str, *, patience: Patience | None = None) -> None:
        self.name = name
        self._patience = patience or Patience()
        self._watchers: dict[str, StreamWatcher] = {}
        try:
            session = boto3.Session()
            self._client = AwsClient(session, "dynamodb", self._patience)
            self._streams = AwsClient(session, "dynamodbstreams", self._patience)
        except (BotoCoreError, ValueError) as error:
            raise Unavailable(f"The AWS settings are not usable: {error}") from error

    def prepare(self) -> None:
        ensure_table(self._client, self.name)

    def modernise(self) -> None:
        enable_recovery(self._client, self.name)

    def get(self, key: Key) -> Item | None:
        return self._get(key, is_consistent=True)

    def peek(self, key: Key) -> Item | None:
        return self._get(key, is_consistent=False)

    def _get(self, key: Key, *, is_consistent: bool) -> Item | None:
        if not rules.is_possible(key):
            return None
        reply = self._call("get_item", Key=encode(key.attributes()), ConsistentRead=is_consistent)
        return next(_live([reply["Item"]]), None) if "Item" in reply else None

    def batch_get(self, keys: Iterable[Key]) -> dict[Key, Item]:
        wanted = [encode(key.attributes()) for key in dict.fromkeys(keys) if rules.is_possible(key)]
        return {
            Key.of(item): item
            for start in range(0, len(wanted), MAX_BATCH_KEYS)
            for item in self._read_batch(wanted[start : start + MAX_BATCH_KEYS])
        }

    def query(self, query: Query) -> Page:
        if not rules.can_match(query):
            return Page([], None)
        rules.check_query(query)
        reply = self._call("query", **query_parameters(query))
        following = reply.get("LastEvaluatedKey")
        return Page(list(_live(reply["Items"])), decode(following) if following else None)

    def put(self, item: Item, expect: Expected | None = None) -> None:
        self._write("put_item", Put(item, expect or {}))

    def delete(self, key: Key, expect: Expected | None = None) -> None:
        self._write("delete_item", Delete(key, expect or {}))

    def transact(self, writes: Sequence[Write]) -> None:
        if not writes:
            return
        rules.check_writes(writes)
        actions = [
            {_ACTIONS[type(write)]: {"TableName": self.name, **write_parameters(write)}}
            for write in writes
        ]
        with _explaining_refusal(writes):
            self._client.call(
                "transact_write_items", TransactItems=actions, ClientRequestToken=str(uuid4())
            )

    def scan(self) -> Iterator[Item]:
        start: Json = {}
        while True:
            reply = self._call("scan", ConsistentRead=True, **start)
            yield from _live(reply["Items"])
            if not (following := reply.get("LastEvaluatedKey")):
                return
            start = {"ExclusiveStartKey": following}

    def wait_for_changes(self, partition_prefix: str, timeout: float) -> bool:
        if partition_prefix not in self._watchers:
            self._watchers[partition_prefix] = StreamWatcher(
                self._client, self._streams, self.name, partition_prefix, self._patience.stream_poll
            )
        return self._watchers[partition_prefix].wait(timeout)

    def purge_expired(self) -> None:
        """DynamoDB deletes expired items itself, for nothing."""

    def _call(self, operation: str, **parameters: object) -> Json:
        return self._client.call(operation, TableName=self.name, **parameters)

    def _read_batch(self, keys: list[Json]) -> list[Item]:
        found: list[Item] = []
        for attempt in self._patience.retrying(lambda error: isinstance(error, _PartlyRead)):
            with attempt:
                request = {self.name: {"Keys": keys, "ConsistentRead": True}}
                reply = self._client.call("batch_get_item", RequestItems=request)
                found += _live(reply["Responses"].get(self.name, []))
                if keys := reply.get("UnprocessedKeys", {}).get(self.name, {}).get("Keys"):
                    raise _PartlyRead(f"DynamoDB is too busy to read {len(keys)} item(s)")
        return found

    def _write(self, operation: str, write: Write) -> None:
        rules.check_writes([write])
        with _explaining_refusal([write]):
            self._call(operation, **write_parameters(write))


def _live(found: Iterable[Json]) -> Iterator[Item]:
    return (item for item in map(decode, found) if not rules.is_expired(item))


@contextmanager
def _explaining_refusal(writes: Sequence[Write]) -> Iterator[None]:
    try:
        yield
    except AwsError as refusal:
        codes = refusal.reasons or [refusal.code.removesuffix("Exception")]
        outcomes = zip(writes, codes, strict=False)
        if failed := [write.key for write, code in outcomes if code == "ConditionalCheckFailed"]:
            raise ConditionFailed(failed) from refusal
        if refusal.code == "ValidationException" or "ValidationError" in codes:
            raise RuleBroken(str(refusal)) from refusal
        if "TransactionConflict" in codes:
            raise Contended(str(refusal)) from refusal
        raise
