"""The files of a vault, and which of them a link means."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from unicodedata import normalize

from nexus_site.lib.archives import Member
from nexus_site.reads.catalogue import fold_title
from notes_app.importers.vault.front_matter import FrontMatter

NOTE_SUFFIXES = (".md", ".markdown")
_LONGEST_ENDING = 20


@dataclass
class Entry:
    key: str
    # From the vault's own folder.
    path: PurePosixPath
    # None for a file that was not in a zip.
    member: Member | None = None
    front_matter: FrontMatter = field(default_factory=FrontMatter)
    text: str = ""

    @cached_property
    def is_note(self) -> bool:
        return is_note(self.path)

    @cached_property
    def title(self) -> str:
        return self.path.stem.strip()

    @cached_property
    def folder(self) -> str:
        return "/".join(self.path.parts[:-1])


class Contents:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._titles = Counter(fold_title(each.title) for each in entries if each.is_note)
        # By every ending of its path, and then by alias. The least deep comes first.
        self._by_ending: dict[str, Entry] = {}
        nearest_first = sorted(entries, key=lambda each: len(each.path.parts))
        self._twins: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in nearest_first:
            for path in _paths_of(entry):
                self._twins[_folded(path)].append(entry)
                steps = _folded(path).split("/")
                for start in range(len(steps))[-_LONGEST_ENDING:]:
                    self._by_ending.setdefault("/".join(steps[start:]), entry)
        for entry in nearest_first:
            for alias in entry.front_matter.aliases:
                self._by_ending.setdefault(_folded(alias), entry)

    def find(self, name: str, source: Entry) -> Entry | None:
        """Beside the source, else from the top of the vault, else anywhere, else by alias."""
        beside = posixpath.normpath(posixpath.join(source.folder, name))
        for path in (beside, name.lstrip("/")):
            if twins := self._twins.get(_folded(path)):
                exact = (each for each in twins if path in _paths_of(each))
                return next(exact, twins[0])
        return self._by_ending.get(_folded(name.lstrip("/")))

    def has_own_title(self, entry: Entry) -> bool:
        return self._titles[fold_title(entry.title)] == 1


def is_note(path: PurePosixPath) -> bool:
    return path.suffix.lower() in NOTE_SUFFIXES


def _paths_of(entry: Entry) -> Iterator[str]:
    yield str(entry.path)
    if entry.is_note:
        yield posixpath.join(entry.folder, entry.title)


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()
