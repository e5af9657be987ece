"""Each source has a scope in the ledger, so that the same path in two sources is two items."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from nexus_site.core.viewer import Viewer
from nexus_site.features.imports import ledger
from nexus_site.features.imports.records import Record


def in_scopes(
    viewer: Viewer, importer_name: str, records: Sequence[Record], scopes: Mapping[str, str]
) -> list[Record]:
    """With the keys that the ledger knows them by. `scopes` goes by the prefix of the source."""
    keys = [_key_in(scopes, record) for record in records]
    namesakes: defaultdict[str, dict[int, Record]] = defaultdict(dict)
    for position, record in enumerate(records):
        if record.is_numbered:
            namesakes[keys[position].rpartition("\n")[0]][position] = record
    earlier: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for name, number, source in _imported(viewer, importer_name, namesakes):
        earlier[name, source].append(number)
    for name, group in namesakes.items():
        for position, number in _numbers(name, group, earlier).items():
            keys[position] = f"{name}\n{number}"
    return [
        replace(it, known_as=key, scope=scopes.get(it.source.prefix)) if it.source else it
        for it, key in zip(records, keys, strict=True)
    ]


def _key_in(scopes: Mapping[str, str], record: Record) -> str:
    """Format 1 knew a record by its plain key, so its scope is the prefix."""
    prefix = record.source.prefix if record.source else ""
    scope = scopes.get(prefix, prefix) if record.source else prefix
    return record.key if scope == prefix else scope + record.inner_key


def _numbers(
    name: str, group: Mapping[int, Record], earlier: Mapping[tuple[str, str], list[int]]
) -> dict[int, int]:
    """A row that was seen before keeps its number, wherever it stands and whichever are gone."""
    numbers = {}
    for position, record in group.items():
        if seen := earlier.get((name, ledger.digest_of(record.content))):
            numbers[position] = seen.pop(0)
    taken = set(numbers.values())
    free = (number for number in count() if number not in taken)
    return numbers | {position: next(free) for position in group if position not in numbers}


def _imported(
    viewer: Viewer, importer_name: str, namesakes: Mapping[str, Mapping[int, Record]]
) -> Iterator[tuple[str, int, str]]:
    """The name, number and source of each earlier item. It reads on while it finds more."""
    wanted = [(name, it) for name, group in namesakes.items() for it in range(len(group) + 1)]
    makers = {name: next(iter(group.values())).maker for name, group in namesakes.items()}
    while wanted:
        records = (Record(makers[name], f"{name}\n{number}", "", {}) for name, number in wanted)
        following = []
        for slot, found in ledger.earlier_items(viewer, ledger.slots_of(importer_name, records)):
            name, number = wanted[slot.position]
            yield name, number, (found.state or found.states[0]).source
            if number >= len(namesakes[name]):
                following.append((name, number + 1))
        wanted = following
