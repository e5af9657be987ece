"""Commits more writes than one transaction holds, whole or not at all.

The writes are first stored as INTENT items, each holding one transaction's worth, where nothing
reads them. One small transaction then logs the change and names the intent on the log's head.
From that instant the change has happened: whoever loads the account applies what is left before
reading anything, and a timer has the worker do so if nobody does.
"""

import random
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence

from nexus_site.core.keys import head_key, ordered
from nexus_site.core.revision import SIGN_IN_STAMP
from nexus_site.store import (
    MAX_TRANSACTION_BYTES,
    MAX_TRANSACTION_ITEMS,
    Add,
    Check,
    ConditionFailed,
    Contended,
    Delete,
    Item,
    Key,
    Put,
    Query,
    Table,
    Unavailable,
    Write,
    item_size,
)
from nexus_site.store.rules import check_writes
from nexus_site.store.sqlite.rows import from_body, to_body

TYPE = "INTENT"
# The attribute of the revision that names an intent which is not yet wholly applied.
PENDING = "intentId"

# A step also removes its own item, and checks the revision.
_WRITES_A_STEP = MAX_TRANSACTION_ITEMS - 2
# Less than one item holds, since a step is stored as one.
_BYTES_A_STEP = 350 * 1024
_STEPS_A_TRANSACTION = MAX_TRANSACTION_BYTES // (400 * 1024) - 1
_MOST_CLASHES = 50


def fits_one_transaction(writes: Sequence[Write]) -> bool:
    if len(writes) > MAX_TRANSACTION_ITEMS:
        return False
    return len(writes) <= _STEPS_A_TRANSACTION or sum(map(_size, writes)) <= MAX_TRANSACTION_BYTES


def stage(
    table: Table, partition_key: str, intent_id: str, writes: Sequence[Write], timer: Item
) -> Check:
    """Stores the writes, and returns the condition that they are still there.

    Their own conditions are tested now, as nothing may fail once the change has happened. They
    still hold then, because the commit is conditional on the revision.
    """
    for write in writes:
        check_writes([write])
    _check_conditions(table, writes)
    assert not any(isinstance(each, Add) for each in writes), "A step holds only puts and deletions"
    effects = [each for each in writes if isinstance(each, Put | Delete)]
    steps = [
        Put(_step_item(partition_key, intent_id, number, some))
        for number, some in enumerate(_in_steps([*effects, Delete(Key.of(timer))]))
    ]
    # A partition that is being erased has no head, and must be left no new items.
    exists = Check(head_key(partition_key), {"entityType": "REVISION"})
    for start in range(0, len(steps), _STEPS_A_TRANSACTION):
        first: list[Write] = [] if start else [Put(timer)]
        table.transact([*first, *steps[start : start + _STEPS_A_TRANSACTION], exists])
    return Check(steps[0].key, {"entityType": TYPE})


def steps_of(table: Table, partition_key: str, intent_id: str) -> Iterator[Item]:
    return table.query_all(Query.prefix(partition_key, f"{TYPE}#{intent_id}#", limit=8))


def discard(table: Table, partition_key: str, intent_id: str, timer: Key) -> None:
    """Only for an intent whose commit has surely failed."""
    for step in steps_of(table, partition_key, intent_id):
        table.delete(Key.of(step))
    table.delete(timer)


def settled(table: Table, partition_key: str, revision: Item | None) -> Item | None:
    """The partition's head once no intent is pending. Any number of callers may help at once."""
    clashes = 0
    while revision and PENDING in revision:
        try:
            revision = _apply(table, partition_key, revision)
        except (ConditionFailed, Contended) as clash:
            # Somebody else is applying it. Only those who make no headway against that give up.
            clashes = clashes + 1 if isinstance(clash, Contended) else 0
            if clashes > _MOST_CLASHES:
                raise Unavailable("A large change is still being stored.") from clash
            time.sleep(random.uniform(0.01, 0.05))
            revision = table.get(head_key(partition_key))
    return revision


def _apply(table: Table, partition_key: str, revision: Item) -> Item:
    """Each step removes its own item, so it is applied once, and after those before it."""
    pending = {PENDING: revision[PENDING], "epoch": revision["epoch"]}
    for step in steps_of(table, partition_key, revision[PENDING]):
        done = Delete(Key.of(step), {"entityType": TYPE})
        table.transact([*_unpacked(step), done, Check(head_key(partition_key), pending)])
    finished = {name: value for name, value in revision.items() if name != PENDING}
    table.put(finished, {**pending, SIGN_IN_STAMP: revision.get(SIGN_IN_STAMP)})
    return finished


def _check_conditions(table: Table, writes: Iterable[Write]) -> None:
    conditional = [write for write in writes if write.expect]
    stored = table.batch_get(write.key for write in conditional)
    failed = [
        write.key
        for write in conditional
        if any(stored.get(write.key, {}).get(name) != value for name, value in write.expect.items())
    ]
    if failed:
        raise ConditionFailed(failed)


def _in_steps(writes: Iterable[Put | Delete]) -> Iterator[list[Put | Delete]]:
    step: list[Put | Delete] = []
    size = 0
    for write in writes:
        own_size = _size(write)
        if step and (len(step) == _WRITES_A_STEP or size + own_size > _BYTES_A_STEP):
            yield step
            step, size = [], 0
        step.append(write)
        size += own_size
    yield step


def _size(write: Write) -> int:
    return write.size if isinstance(write, Put) else item_size(write.key.attributes())


def _step_item(
    partition_key: str, intent_id: str, number: int, writes: Sequence[Put | Delete]
) -> Item:
    key = Key(partition_key, f"{TYPE}#{intent_id}#{ordered(number)}")
    content = {
        "puts": [write.item for write in writes if isinstance(write, Put)],
        "deletes": [list(write.key) for write in writes if isinstance(write, Delete)],
    }
    packed = zlib.compress(to_body(content).encode(), 1)
    return key.attributes() | {"entityType": TYPE, "writes": packed}


def _unpacked(step: Item) -> list[Write]:
    content = from_body(zlib.decompress(step["writes"]).decode())
    return [*map(Put, content["puts"]), *(Delete(Key(*key)) for key in content["deletes"])]
