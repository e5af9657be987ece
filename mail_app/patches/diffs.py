"""Finds the diff in a message, and the files and lines that it changes.

Mailers damage diffs and people edit them by hand, so this accepts what a strict parser refuses.
"""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

MAX_FILES = 1000
MAX_PATH_LENGTH = 400

_START = re.compile(
    r"^(?:diff --git .+\n(?:index|old mode|new file|deleted file|(?:dis)?similarity|rename|copy) "
    r"|diff -.+\n(?:--- \S|Binary file)"
    r"|Index: \S.*\n={10,}\n"
    r"|--- \S.*\n\+\+\+ \S.*\n@@)",
    re.M,
)
_HUNK = re.compile(r"@@+ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_MOVES = ("rename from ", "rename to ", "copy to ")
# Where `git am` takes a commit message to end.
MESSAGE_END = re.compile(r"^(?:---[ \t\r]*$|--- \S|diff -|Index: )", re.M)
_STAT_LINE = re.compile(r"^ ?(\S[^|\n]{0,400})\| +(?:\d+|Bin)\b", re.M)
_STAT_TOTAL = re.compile(
    r"^ *\d+ files? changed(?:, (\d{1,9}) insertion[^\s,]*)?(?:, (\d{1,9}) deletion)?", re.M
)
_STAT_MOVE = re.compile(r"\{[^{}]* => ([^{}]*)\}")
_PULL_START = re.compile(r"^the following changes since commit", re.I | re.M)
_PULL_PLACE = re.compile(
    r"^are available in the git repository at:?\s+([\w+.-]+(?:://|@)\S+)"
    r"(?:(?:[ \t]+|[ \t]*(?:\\[ \t]*)?\n[ \t]*)([\w/.+-]+)[ \t]*$)?",
    re.I | re.M,
)


@dataclass(frozen=True, slots=True)
class DiffSummary:
    files: tuple[str, ...] = ()
    added: int = 0
    removed: int = 0
    # Equal for two diffs that make the same change, wherever in their files it falls.
    digest: str = ""


def diff_start(body: str) -> int | None:
    found = _START.search(body)
    return found.start() if found else None


def commit_message(body: str) -> str:
    found = MESSAGE_END.search(body)
    return body[: found.start()] if found else body


def summarise_diff(diff: str) -> DiffSummary:
    files: dict[str, None] = {}
    changed: list[str] = []
    old_left = new_left = 0
    previous, is_git = "", False
    for line in diff.split("\n"):
        mark = line[:1]
        if (old_left > 0 or new_left > 0) and mark in " +-\\":
            old_left -= mark in ("", " ", "-")
            new_left -= mark in ("", " ", "+")
            if mark in ("+", "-"):
                changed.append(line)
            continue
        old_left = new_left = 0
        if hunk := _HUNK.match(line):
            old_left, new_left = int(hunk[1] or 1), int(hunk[2] or 1)
        elif line.startswith("diff "):
            is_git = line.startswith("diff --git ")
            files |= dict.fromkeys(_git_paths(line[11:]) if is_git else ())
        elif line.startswith(_MOVES):
            files[_unquoted(line.split(" ", 2)[2])] = None
        elif line.startswith("+++ ") and previous.startswith("--- "):
            files[_header_path(previous[4:], line[4:])] = None
        elif line.startswith("Binary file ") and line.endswith(" has changed"):
            files[line[12:-12]] = None
        elif line.startswith("GIT binary patch") and is_git:
            changed.append(previous)
        previous = line
    added = sum(line[0] == "+" for line in changed)
    removed = sum(line[0] == "-" for line in changed)
    paths = _kept(list(files))
    digest = sha256("\n".join([*paths, *changed]).encode()).hexdigest()[:16]
    return DiffSummary(paths, added, removed, digest)


def _kept(paths: list[str]) -> tuple[str, ...]:
    return tuple(each for each in paths if 0 < len(each) <= MAX_PATH_LENGTH)[:MAX_FILES]


def _git_paths(names: str) -> list[str]:
    """A name may hold spaces, so the line is read only if both halves agree. Renames say more."""
    middle = len(names) // 2
    old, new = _unquoted(names[:middle]), _unquoted(names[middle + 1 :])
    if old == new:
        return [new]
    path = new.partition("/")[2]
    return [path] if path == old.partition("/")[2] else []


def _header_path(old_header: str, new_header: str) -> str:
    """The first folder is dropped, as `patch -p1` does, unless both sides have the same."""
    old, new = (
        _unquoted(re.split(r"\t|  | \d{4}-\d\d-\d\d ", each, maxsplit=1)[0].strip())
        for each in (old_header, new_header)
    )
    path = old if new == "/dev/null" else new
    has_prefix = path.startswith(("a/", "b/")) or (
        "/dev/null" not in (old, new) and old.partition("/")[0] != new.partition("/")[0]
    )
    return (path.split("/", 1)[-1] if has_prefix else path).removeprefix("./")


def _unquoted(name: str) -> str:
    """Git quotes a name with unusual bytes as C would."""
    if _QUOTED.fullmatch(name):
        with suppress(ValueError):
            text = codecs.escape_decode(re.sub(r"\\(?![0-3]\d\d|[\"\\])", "", name[1:-1]))[0]
            return "".join(filter(str.isprintable, text.decode(errors="replace")))
    return name


def summarise_diffstat(body: str) -> DiffSummary | None:
    """For a pull request, which has no diff. Git shortens a long path to ".../end"."""
    total = _STAT_TOTAL.search(body)
    if not total:
        return None
    names = (
        _STAT_MOVE.sub(r"\1", name.strip()).rpartition(" => ")[2].replace("//", "/")
        for name in _STAT_LINE.findall(body, 0, total.start())
    )
    files = _kept([name for name in names if not name.startswith("...")])
    return DiffSummary(files, int(total[1] or 0), int(total[2] or 0))


def pull_source(body: str) -> str:
    """The repository and branch that `git request-pull` names, or an empty string."""
    start = _PULL_START.search(body)
    place = start and _PULL_PLACE.search(body, start.end())
    return " ".join(filter(None, place.groups()))[:MAX_PATH_LENGTH] if place else ""
