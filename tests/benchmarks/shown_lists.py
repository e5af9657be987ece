"""Discover among many lists, the rate of a public page, and a list that everybody likes at once."""

import asyncio
from collections import Counter
from contextlib import ExitStack
from statistics import median
from types import SimpleNamespace

from lists_app.actions import add_items
from lists_app.discover import index
from lists_app.discover.actions import set_like
from lists_app.kinds import list_kind
from lists_app.repositories import curated_lists
from nexus_site.core.connection import table, using_table
from nexus_site.core.items import create_item
from nexus_site.features.community.marks import counting, mark_counts
from nexus_site.features.community.placing import place_row
from nexus_site.ops.maintenance.bulk import write_all
from nexus_site.store import Put
from nexus_site.store.capacity import write_units
from tests.benchmarks import load
from tests.benchmarks.figures import Row, percentile
from tests.benchmarks.filling import table_in
from tests.benchmarks.installation import Installation
from tests.support.tables import TableWrapper
from tests.support.users import new_viewer

SLOWER_AT_MOST = 1.3
FEW, LIKES = 100, 1000
UNITS_A_PARTITION = 1000
PATHS = {"by likes": "", "by date": "?show=new", "a word": "?q=films", "a tag": "?tag=slow"}


def _own_site(site, name):
    (folder := site.server.folder / name).mkdir()
    return Installation(folder, site.sizes)


def _new_list(viewer, length):
    made = create_item(viewer, list_kind, title="Films", tags=["slow"], visibility="PUBLIC")
    facts = {"year": 1998, "minutes": 100, "curator_note": "Go early, and sit at the front."}
    add_items(viewer, made.id, ({"title": f"Film {n}"} | facts for n in range(length)))
    return made


def _seed(count):
    """The first page is alike at any size. The older lists are written as rows."""
    curators = [new_viewer(f"curator{number}") for number in range(FEW)]
    for number, curator in enumerate(curators):
        made = _new_list(curator, 5)
        table().transact([counting(made.id, "like", number % 60, None)])
        card = index.stored_card(made.id)
        index.replace_card(card, card.changed(rank=number % 60))

    def rows():
        for number in range(count - FEW):
            curator, id_ = curators[number % FEW], f"{number:028x}"
            older = made.model_copy(update={"id": id_, "owner_id": curator.user_id})
            its = card.model_copy(update={"list_id": id_, "since": id_[14:], "rank": 0})
            yield from (curated_lists.encode(curator, older), place_row(curator, older))
            yield from its.rows().values()

    card = card.changed(terms=("film", index.tag_term("slow")))
    write_all(table(), map(Put, rows()))


def discover(site):
    counts = FEW, site.sizes.of(100_000, least=2 * FEW)
    with ExitStack() as servers:
        visitors = []
        for count in counts:
            own = _own_site(site, f"discover-{count}")
            with table_in(own.data):
                _seed(count)
            servers.enter_context(own.serving())
            visitors.append(own.visitor("reader"))
        for name, query in PATHS.items():
            rounds = [
                [each.page(f"/discover/{query}") for each in visitors]
                for _ in range(site.sizes.of(60, least=5))
            ]
            assert {each.text.count('list-card"') for each in rounds[0]} == {24}
            few, many = (median(it.ms for it in each) for each in zip(*rounds, strict=True))
            yield Row(
                f"Discover among {counts[1]:,} lists: {name}",
                f"median {many:.1f} ms, and {few:.1f} ms among {FEW}",
                f"{SLOWER_AT_MOST} times that among {FEW}",
                many <= SLOWER_AT_MOST * few,
            )


class _PageReader(load.LoadUser):
    def __init__(self, server, path):
        self.visitor, self.writer = SimpleNamespace(user=SimpleNamespace(server=server)), None
        self.request = self._request("GET", path, {"Accept-Encoding": "gzip"})

    async def read(self):
        if "Film 59" not in await self._ask(self.request, "200"):
            raise load.WrongAnswer("wrong content")


def public_page(site):
    own, seconds = _own_site(site, "public-list"), site.sizes.of(10, least=3)
    with table_in(own.data):
        made = _new_list(new_viewer("curator"), 100)
    with own.serving() as server:
        crowd = [_PageReader(server, f"/lists/{made.id}/") for _ in range(50)]
        samples, errors = asyncio.run(load._run(crowd, _PageReader.read, seconds))
    rate = len(samples) / seconds
    yield Row(
        "A public list of 100, to 50 visitors",
        f"{rate:,.0f} a second, {errors.total()} errors (p99 {percentile(samples, 99):,.0f} ms)",
        "1,000 a second, no errors",
        rate >= 1000 and not errors,
    )


class _MeteredTable(TableWrapper):
    """Adds up what DynamoDB would charge each partition."""

    def __init__(self, inner):
        super().__init__(inner)
        self.units = Counter()

    def transact(self, writes):
        before = self.inner.batch_get(write.key for write in writes)
        for write in writes:
            units = write_units(write, before.get(write.key), in_transaction=True)
            self.units[write.key.partition] += units
        super().transact(writes)


def likes(site):
    """The units are calculated, for likes that come one after another within a second."""
    with table_in(_own_site(site, "likes").data):
        owner = new_viewer("curator")
        made, fans = _new_list(owner, 5), [new_viewer(f"fan{number}") for number in range(LIKES)]
        with using_table(metered := _MeteredTable(table())):
            for fan in fans:
                set_like(fan, made.id, is_on=True)
        assert mark_counts(None, [made.id])[made.id]["like"] == LIKES
    units = metered.units
    busiest = {
        name: max(count for key, count in units.items() if key.startswith(prefix))
        for name, prefix in (("counter", "COUNT#"), ("index", "DISCOVER"), ("user", "USER#"))
    }
    each = ", ".join(f"{name} {count:,.0f}" for name, count in busiest.items())
    yield Row(
        f"Write units of a list's first {LIKES:,} likes",
        f"the busiest partition of each sort: {each}; the list's own: {units[owner.partition.key]};"
        f" one counter would take {2 * LIKES:,}",
        f"{UNITS_A_PARTITION:,} a partition, and none of the list's own",
        max(units.values()) <= UNITS_A_PARTITION and not units[owner.partition.key],
    )
