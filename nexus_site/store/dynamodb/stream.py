"""Notices puts by reading the table's stream. It is only a hint, so it keeps no checkpoints."""

import logging
import time
from collections.abc import Iterator

from nexus_site.store.dynamodb.client import AwsClient
from nexus_site.store.dynamodb.codec import Json
from nexus_site.store.errors import Unavailable

logger = logging.getLogger(__name__)

POLLS_BETWEEN_LISTINGS = 120
POLLS_SKIPPED_AFTER_ERROR = 20


class StreamWatcher:
    """Follows every open shard for puts under one partition prefix."""

    def __init__(
        self, tables: AwsClient, streams: AwsClient, name: str, prefix: str, poll_seconds: float
    ) -> None:
        self._tables = tables
        self._streams = streams
        self._name = name
        self._prefix = prefix
        self._poll_seconds = poll_seconds
        self._stream: str | None = None
        self._known_shards: set[str] = set()
        self._iterators: dict[str, str] = {}
        self._polls_until_listing = 0
        self._next_poll = 0.0
        self._is_failing = False

    def wait(self, timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        while True:
            if time.monotonic() >= self._next_poll and self._poll():
                return True
            now = time.monotonic()
            if now >= deadline:
                return False
            time.sleep(max(0, min(self._next_poll, deadline) - now))

    def _poll(self) -> bool:
        try:
            if self._stream is None:
                self._connect()
                return True  # Anything may have been put while nobody was reading.
            was_put = self._read()
        except Unavailable as error:
            if not self._is_failing:
                logger.warning("Cannot read the table's stream, so work may start late: %s", error)
            self._stream, self._is_failing = None, True
            self._next_poll = time.monotonic() + POLLS_SKIPPED_AFTER_ERROR * self._poll_seconds
            return False
        self._is_failing = False
        self._next_poll = time.monotonic() + self._poll_seconds
        return was_put

    def _connect(self) -> None:
        description = self._tables.call("describe_table", TableName=self._name)["Table"]
        if not description.get("StreamSpecification", {}).get("StreamEnabled"):
            raise Unavailable("The table has no stream")
        self._stream = description["LatestStreamArn"]
        shards = list(self._list_shards())
        self._iterators = {
            shard["ShardId"]: self._iterator(shard["ShardId"], "LATEST")
            for shard in shards
            if "EndingSequenceNumber" not in shard["SequenceNumberRange"]
        }
        self._known_shards = {shard["ShardId"] for shard in shards}
        self._polls_until_listing = POLLS_BETWEEN_LISTINGS

    def _read(self) -> bool:
        self._polls_until_listing -= 1
        if self._polls_until_listing <= 0 or not self._iterators:
            self._follow_new_shards()
        records = [record for shard in list(self._iterators) for record in self._records(shard)]
        return any(
            record["eventName"] != "REMOVE"
            and record["dynamodb"]["Keys"]["PK"]["S"].startswith(self._prefix)
            for record in records
        )

    def _records(self, shard: str) -> list[Json]:
        reply = self._streams.call("get_records", ShardIterator=self._iterators.pop(shard))
        if following := reply.get("NextShardIterator"):
            self._iterators[shard] = following
        else:
            self._polls_until_listing = 0  # The shard has closed, and its children take over.
        records: list[Json] = reply["Records"]
        return records

    def _follow_new_shards(self) -> None:
        shards = {shard["ShardId"] for shard in self._list_shards()}
        for shard in shards - self._known_shards:
            self._iterators[shard] = self._iterator(shard, "TRIM_HORIZON")
        if not self._iterators:
            raise Unavailable("The stream has no open shard")
        self._known_shards = shards
        self._polls_until_listing = POLLS_BETWEEN_LISTINGS

    def _list_shards(self) -> Iterator[Json]:
        parameters = {"StreamArn": self._stream}
        while True:
            description = self._streams.call("describe_stream", **parameters)["StreamDescription"]
            yield from description["Shards"]
            if not (last := description.get("LastEvaluatedShardId")):
                return
            parameters["ExclusiveStartShardId"] = last

    def _iterator(self, shard: str, start: str) -> str:
        reply = self._streams.call(
            "get_shard_iterator", StreamArn=self._stream, ShardId=shard, ShardIteratorType=start
        )
        return str(reply["ShardIterator"])
