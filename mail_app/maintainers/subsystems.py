"""Reads the sections of a MAINTAINERS file, and finds those that cover a path."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from mail_app.parsing import Address, parse_address
from mail_app.patches.trailers import mailbox_of
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import plain_text

MAX_MAINTAINERS_BYTES = 4 * 1024 * 1024
MAX_SUBSYSTEMS = 10_000
MAX_EXPRESSIONS = 1000
# Each path is tried against all the patterns with wildcards in its own folders.
MAX_WILDCARD_PATTERNS = 10_000
MAX_LINE_LENGTH = 300

_ENTRY = re.compile(r"([A-Z]):\s*(.*)")
_WILDCARD = re.compile(r"[*?\[]")
# get_maintainer.pl reads an N: pattern with Perl's /x flag.
_IGNORED_SPACE = re.compile(r"(\\.|\[[^\]]*\])|\s+")
_EXPRESSIONS_BYTES = 4 * 1024 * 1024


@dataclass(slots=True)
class Subsystem:
    name: str
    # The values of its lines by their letter, such as "M" for maintainers and "F" for files.
    entries: dict[str, list[str]] = field(default_factory=dict)

    def values(self, letter: str) -> list[str]:
        return self.entries.get(letter, [])

    def people(self, letter: str) -> list[Address]:
        return [parse_address(each) for each in self.values(letter)]

    def is_looked_after_by(self, address: str) -> bool:
        """As a maintainer or as a reviewer."""
        people = self.people("M") + self.people("R")
        return mailbox_of(address) in (mailbox_of(each.email) for each in people)

    @property
    def status(self) -> str:
        return ", ".join(self.values("S"))

    @property
    def covers_everything(self) -> bool:
        return "*/" in self.values("F")


def looks_like_maintainers(head: str) -> bool:
    lines = r"^[FN]:[ \t]*\S+\s*$", r"^(?:[MRL]:.{0,200}@|S:\s*(?:Maintained|Supported|Orphan))"
    return all(re.search(each, head, re.M) for each in lines)


def parse_maintainers(text: str) -> tuple[list[Subsystem], list[str]]:
    """The subsystems, and a sentence for each line that was left out."""
    subsystems: list[Subsystem] = []
    problems: list[str] = []
    heading: str | None = None
    for line in plain_text(text).split("\n"):
        entry = _ENTRY.match(line)
        if not entry:
            # The legend at the top is indented, and comments and underlines name nothing.
            if line[:1].strip() and not line.startswith("#") and line.strip("-=~ "):
                heading = " ".join(line.split())[:MAX_LINE_LENGTH]
            continue
        if heading:
            subsystems.append(Subsystem(heading))
            heading = None
        letter, value = entry[1], entry[2].strip()
        if subsystems and len(value) > MAX_LINE_LENGTH:
            problems.append(f"A line of {subsystems[-1].name} is too long, so it was left out.")
        elif subsystems and value:
            subsystems[-1].entries.setdefault(letter, []).append(value)
    _check_size(subsystems)
    return subsystems, problems + _Expressions(subsystems).problems


def maintainers_text(subsystems: Iterable[Subsystem]) -> str:
    """A file that `parse_maintainers` reads as the same subsystems."""
    return "\n".join(
        f"{each.name}\n"
        + "".join(f"{letter}:\t{it}\n" for letter, values in each.entries.items() for it in values)
        for each in subsystems
    )


def _check_size(subsystems: list[Subsystem]) -> None:
    if not subsystems:
        raise InvalidInput("This MAINTAINERS file has no sections.", "file")
    patterns = (it for each in subsystems for it in (*each.values("F"), *each.values("X")))
    for count, limit, what in (
        (len(subsystems), MAX_SUBSYSTEMS, "sections"),
        (sum(len(each.values("N")) for each in subsystems), MAX_EXPRESSIONS, "N: patterns"),
        (len([*filter(_WILDCARD.search, patterns)]), MAX_WILDCARD_PATTERNS, "wildcard patterns"),
    ):
        if count > limit:
            raise InvalidInput(f"A MAINTAINERS file can have at most {limit:,} {what}.", "file")


class _Expressions:
    """The N: patterns, tried all at once. RE2 never backtracks, so none of them can hang it."""

    def __init__(self, subsystems: list[Subsystem]) -> None:
        # Imported here because only lists with a MAINTAINERS file need it.
        import re2

        options = re2.Options()
        options.log_errors, options.max_mem = False, _EXPRESSIONS_BYTES
        self._set = re2.Set.SearchSet(options)
        self._owners: list[Subsystem] = []
        self.problems: list[str] = []
        for subsystem, expression in ((each, it) for each in subsystems for it in each.values("N")):
            try:
                self._set.Add(_IGNORED_SPACE.sub(lambda found: found[1] or "", expression))
                self._owners.append(subsystem)
            except re2.error:
                self.problems.append(
                    f"“N: {expression}” of {subsystem.name} matches nothing, since it is broken"
                    " or needs lookaround or a backreference."
                )
        try:
            self._set.Compile()
        except re2.error:
            raise InvalidInput("The N: patterns of this file are too complex.", "file") from None

    def covering(self, path: str) -> list[Subsystem]:
        return [self._owners[at] for at in self._set.Match(path) or ()] if self._owners else []


def path_matches(pattern: str, path: str) -> bool:
    """An F: or X: pattern, as get_maintainer.pl reads it.

    A pattern matches the start of a path. One that ends in "/" takes all below, and any other only
    paths of its own depth, unless it has "**" or turns out to name a folder.
    """
    is_any_depth = pattern.endswith("/") or "**" in pattern
    if not is_any_depth and pattern.count("/") != path.count("/"):
        return path.startswith(f"{pattern}/")
    literal = _WILDCARD.split(pattern, maxsplit=1)[0]
    return path.startswith(literal) and (literal == pattern or fnmatchcase(path, f"{pattern}*"))


class SubsystemIndex:
    def __init__(self, subsystems: list[Subsystem]) -> None:
        self.subsystems = subsystems
        self._names_of = lru_cache(maxsize=4096)(self._find_names)

    def named(self, name: str) -> Subsystem | None:
        return self._by_name.get(name.strip().casefold())

    def looked_after_by(self, address: str) -> list[Subsystem]:
        local = mailbox_of(address).partition("@")[0].casefold()
        return [
            it for it, words in self._words if local in words and it.is_looked_after_by(address)
        ]

    def search(self, query: str) -> list[Subsystem]:
        """Those that cover it as a path, or that have all of its words in their name and people."""
        covering = self.names_for([query]) if "/" in query else ()
        asked = query.casefold().split()
        return [
            each
            for each, words in self._words
            if each.name in covering or all(word in words for word in asked)
        ]

    def names_for(self, paths: Iterable[str]) -> tuple[str, ...]:
        """In order of name, with a section for everything else last."""
        if not self.subsystems:
            return ()
        found = {each for path in paths for each in self._names_of(path)}
        return tuple(name for _, name in sorted(found))

    @cached_property
    def _words(self) -> list[tuple[Subsystem, str]]:
        return [
            (each, " ".join([each.name, *each.values("M"), *each.values("R")]).casefold())
            for each in self.subsystems
        ]

    @cached_property
    def _by_name(self) -> dict[str, Subsystem]:
        return {each.name.casefold(): each for each in reversed(self.subsystems)}

    @cached_property
    def _by_start(self) -> dict[str, list[tuple[str, Subsystem]]]:
        """The F: patterns by the text before their first wildcard."""
        found = defaultdict(list)
        for each in self.subsystems:
            for pattern in each.values("F"):
                found[_WILDCARD.split(pattern, maxsplit=1)[0]].append((pattern, each))
        return dict(found)

    @cached_property
    def _expressions(self) -> _Expressions:
        return _Expressions(self.subsystems)

    def _find_names(self, path: str) -> list[tuple[bool, str]]:
        return [
            (each.covers_everything, each.name)
            for each in self._covering(path)
            if not any(path_matches(pattern, path) for pattern in each.values("X"))
        ]

    def _covering(self, path: str) -> Iterator[Subsystem]:
        for length in range(len(path) + 1):
            for pattern, each in self._by_start.get(path[:length], ()):
                if path_matches(pattern, path):
                    yield each
        yield from self._expressions.covering(path)
