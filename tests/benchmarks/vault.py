"""How long a real server on SQLite takes to import a vault of 5,000 linked notes.

Run `make bench-vault`, or give another size: `python -m tests.benchmarks.vault 500`.
"""

import resource
import sys
from random import Random
from tempfile import TemporaryDirectory

from tests.benchmarks.installation import timed_import
from tests.notes_app.importing import picture, zipped
from tests.support.server import Server

NOTES = 5000
LINKS_A_NOTE = 5
NOTES_AN_IMAGE = 100
TARGET_SECONDS = 60
WORDS = ["audit", "bakery", "climbing", "demo", "errands", "forecast", "guitar", "handover"]


def linked_vault(size):
    """The zip, and the numbers of the notes that each one links to. The same every time."""
    random = Random(2027)
    targets = [
        [(number + step) % size for step in random.sample(range(1, size), LINKS_A_NOTE)]
        for number in range(size)
    ]
    files = {f"{_path(n)}.md": _text(random, n, targets[n]) for n in range(size)}
    files |= {f"images/{n}.png": picture() for n in range(0, size, NOTES_AN_IMAGE)}
    return zipped({f"Vault/{path}": data for path, data in files.items()}), targets


def _path(number):
    return f"{WORDS[number % len(WORDS)]}/Note {number}"


def _text(random, number, targets):
    def words(count):
        return " ".join(random.choices(WORDS, k=count))

    a, b, c, d, e = targets
    return "\n\n".join(
        [
            f"---\ntags: [{words(1)}]\naliases: [Alias {number}]\n---\n# {words(3)}",
            f"{words(40)} [[Note {a}]]. {words(20)} [[{_path(b)}|{words(2)}]] #{words(1)}",
            f"- {words(6)} [[Note {c}#Heading]]\n- [ ] **{words(2)}** [[Alias {d}]]",
            f"{words(40)} [{words(1)}](Note%20{e}.md)",
            "[[Not written yet]]\n\n```\n[[Code]]\n```" if number % 10 == 0 else "",
            f"![[{number}.png|100]]" if number % NOTES_AN_IMAGE == 0 else "",
        ]
    )


def check_links(user, targets):
    """Both ways, for the 50 notes at the top of the list."""
    for note in user.api("GET", "notes?limit=50")["items"]:
        number = int(note["title"].split()[1])
        sources = [source for source, linked in enumerate(targets) if number in linked]
        for direction, expected in (("linked", targets[number]), ("backlinks", sources)):
            found = user.api("GET", f"{direction}/NOTE/{note['id']}")["items"]
            assert {it["title"] for it in found} == {f"Note {n}" for n in expected}, note


def main(size=NOTES):
    content, targets = linked_vault(size)
    items = size + len(range(0, size, NOTES_AN_IMAGE))
    with TemporaryDirectory() as folder, Server(folder) as server:
        user = server.add_user()
        first, seconds = timed_import(user, "Vault.zip", content)
        again, seconds_again = timed_import(user, "Vault.zip", content)
        assert (first["created"], again["unchanged"]) == (items, items), (first, again)
        check_links(user, targets)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{size:,} notes, {size * LINKS_A_NOTE:,} links, {items - size} images")
    print(f"Import:       {seconds:5.1f} s (target: under {TARGET_SECONDS} s)")
    print(f"Import again: {seconds_again:5.1f} s")
    print(f"Server's CPU: {usage.ru_utime + usage.ru_stime:5.1f} s, from its start to its end")
    return seconds < TARGET_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main(*map(int, sys.argv[1:])) else 1)
