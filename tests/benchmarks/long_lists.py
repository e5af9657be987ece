"""A list of 10,000 titles beside one of 100, for a reader who has seen every third."""

import re
from statistics import median

from lists_app.actions import add_items
from lists_app.kinds import list_kind
from lists_app.progress import set_many
from nexus_site.core.items import create_item
from tests.benchmarks.figures import Row
from tests.benchmarks.filling import table_in
from tests.support.users import new_viewer

SLOWER_AT_MOST = 1.3
_CURATOR = "list-curator"


def long_lists(site):
    counts = 100, site.sizes.of(10_000, least=160)
    with table_in(site.data):
        viewer = new_viewer(_CURATOR)
        ids = [_filled(viewer, count) for count in counts]
    with site.serving():
        visitor, runs = site.visitor(_CURATOR), site.sizes.of(100, least=5)
        for id_, count in zip(ids, counts, strict=True):
            seen = re.search(r"seen <b>([\d,]+)</b>", visitor.page(f"/lists/{id_}/").text)[1]
            assert seen == f"{len(range(0, count, 3)):,}", f"{seen} of {count} are seen"
        pages = {"first": ("", ""), "middle": ("", f"?page={counts[1] // 120 + 1}")}
        # Both last pages hold 40 titles.
        for name, queries in (pages | {"last": ("?page=999",) * 2}).items():
            paths = [f"/lists/{id_}/{query}" for id_, query in zip(ids, queries, strict=True)]
            rounds = [[visitor.page(path).ms for path in paths] for _ in range(runs)]
            yield _compared(f"A list of {counts[1]:,}, its {name} page", rounds)
        rounds = [[_after_a_tick(visitor, id_, run) for id_ in ids] for run in range(runs)]
        yield _compared(f"A list of {counts[1]:,}, just after a tick", rounds)


def _filled(viewer, count):
    list_id = create_item(viewer, list_kind, title=f"{count} films", is_ranked=True).id
    details = {"year": 1999, "minutes": 100, "genres": ["Drama"]}
    titles = [{"title": f"Film {number} of {count}", **details} for number in range(count)]
    set_many(viewer, [(it, {"is_done": True}) for it in add_items(viewer, list_id, titles)[::3]])
    return list_id


def _after_a_tick(visitor, list_id, run):
    [item] = visitor.api(f"lists/{list_id}/items?limit=1").json["items"]
    visitor.api(f"lists/{list_id}/items/{item['id']}", "PATCH", {"isDone": bool(run % 2)})
    return visitor.page(f"/lists/{list_id}/").ms


def _compared(measure, rounds):
    few, many = map(median, zip(*rounds, strict=True))
    measured = f"median {many:.1f} ms, and {few:.1f} ms with 100"
    return Row(
        measure, measured, f"{SLOWER_AT_MOST} times one of 100", many <= SLOWER_AT_MOST * few
    )
