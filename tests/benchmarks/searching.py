"""A mix of queries, made from the words of notes that exist."""

import re
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from random import Random
from urllib.parse import urlencode

from nexus_site.accounts import users
from nexus_site.core.viewer import Viewer
from nexus_site.reads.catalogue.files import path_of
from nexus_site.reads.catalogue.texts import searchable_kinds
from tests.benchmarks.figures import percentile, timing
from tests.benchmarks.filling import BUSY, TAGS, table_in
from tests.support.server import wait_until

# Out of every 20 queries.
MIX = {
    "a word": 6,
    "three letters": 4,
    "two words": 4,
    "a title": 2,
    "a filter": 2,
    "a misspelt word": 1,
    "one letter": 1,
}


def search(site):
    # Whatever has built the index so far, the worker must build it again.
    shutil.rmtree(site.data / "catalogues", ignore_errors=True)
    with site.serving():
        building = _seconds_until_indexed(site)
        visitor = site.visitor()
        first = visitor.api("search?q=budget").ms
        notes = visitor.api("notes?limit=100").json["items"]
        items = site.sizes.events + 2 * site.sizes.tasks
        for seed, (name, ask) in enumerate({"API": _through_api, "page": _on_page}.items()):
            random, by_kind = Random(seed), {kind: [] for kind in MIX}
            kinds = [kind for kind, share in MIX.items() for _ in range(share)]
            for kind in kinds * site.sizes.of(15, least=2):
                by_kind[kind].append(ask(visitor, *_query(kind, random.choice(notes), random)))
            slowest = max(by_kind, key=lambda kind: percentile(by_kind[kind], 50))
            note = f"slowest: {slowest}, median {percentile(by_kind[slowest], 50):.0f} ms"
            if name == "API":
                note += f"; the first {first:.0f} ms, with the index built {building:.0f} s in"
            samples = [ms for each in by_kind.values() for ms in each]
            yield timing(f"Search of {items:,} items: the {name}", samples, note, p95=30)


def _seconds_until_indexed(site):
    """It only reads the file, since any question to the server would build the index."""
    started = time.monotonic()
    with table_in(site.data):
        path = site.data / "catalogues" / path_of(Viewer.load(users.named(BUSY).id)).name

    def is_built():
        with (
            suppress(sqlite3.OperationalError),
            closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as file,
        ):
            return len(file.execute("SELECT type FROM synced").fetchall()) >= kinds

    kinds = len(searchable_kinds())
    wait_until(is_built, seconds=300)
    return time.monotonic() - started


def _query(kind, note, random):
    """The query, and what the text of its best hit must hold."""
    word, other = random.choices(re.findall(r"[a-z]{4,}", note["body"]), k=2)
    tag = random.choice(TAGS)
    return {
        "a word": (word, word),
        "three letters": (word[:3], word[:3]),
        "two words": (f"{word} {other}", other),
        "a title": (note["title"], note["title"].lower()),
        "a filter": random.choice([(f"{word} type:note", word), (f"#{tag}", tag)]),
        # The nearest word may be another than the one that was meant.
        "a misspelt word": (f"{word[:-1]}x{word[-1]}", word[:2]),
        "one letter": (word[0], word[0]),
    }[kind]


def _through_api(visitor, query, expected):
    answer = visitor.api(f"search?{urlencode({'q': query})}")
    _best_hit(visitor, answer, expected)
    return answer.ms


def _on_page(visitor, query, expected):
    answer = visitor.page(f"/search/?{urlencode({'q': query})}")
    best = _best_hit(visitor, visitor.api(f"search?{urlencode({'q': query})}"), expected)
    assert best["id"] in answer.text, f"The page for {query} lacks {best}"
    return answer.ms


def _best_hit(visitor, answer, expected):
    assert answer.json["items"], f"Nothing was found for {expected}"
    best = answer.json["items"][0]
    item = visitor.api(f"{best['type'].lower()}s/{best['id']}")
    assert expected in item.text.lower(), f"{best} was found for {expected}"
    return best
