"""Divides a message's text into what its author wrote, quotes, diffs and the signature.

Mail programs cut and rewrap diffs, which a strict parser refuses. Here a hunk simply ends at the
first line that cannot belong to it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

_QUOTE_MARKS = re.compile(r"(?: {0,2}>){1,40} ?")
_FILE_HEADER = re.compile(
    r"(index|old mode|new mode|new file mode|deleted file mode|similarity index|dissimilarity index"
    r"|rename from|rename to|copy from|copy to|---|\+\+\+|Binary files) "
)
_LONGEST_SIGNATURE = 12
_LONGEST_HUNK_HEADER = 300

LineKind = Literal["hunk", "add", "remove", "same", "note"]
_KINDS: dict[str, LineKind] = {"+": "add", "-": "remove", " ": "same", "": "same", "\\": "note"}


class DiffLine(NamedTuple):
    kind: LineKind
    # With its sign.
    text: str
    # Its place among the lines of the message.
    position: int
    old_number: int | None = None
    new_number: int | None = None


@dataclass
class DiffBlock:
    path: str = ""
    # Such as "new file", or where it was renamed from.
    remark: str = ""
    lines: list[DiffLine] = field(default_factory=list)

    def count(self, kind: LineKind) -> int:
        return sum(line.kind == kind for line in self.lines)


class TextBlock(NamedTuple):
    kind: Literal["text", "quote", "signature"]
    lines: list[str]


def lines_of(text: str) -> list[str]:
    """Not `splitlines`, which also breaks at a form feed, as source code may hold."""
    return text.replace("\r\n", "\n").rstrip("\n").split("\n")


def unquoted(line: str) -> tuple[int, str]:
    """How deeply the line is quoted, and what it says."""
    marks = _QUOTE_MARKS.match(line)
    return (marks[0].count(">"), line[marks.end() :]) if marks else (0, line)


def blocks_of(lines: Sequence[str]) -> Iterator[TextBlock | DiffBlock]:
    start = at = 0
    while at < len(lines):
        if _starts_diff(lines, at):
            yield from _text_blocks(lines[start:at])
            diff, at = _read_diff(lines, at)
            yield diff
            start = at
        else:
            at += 1
    rest = lines[start:]
    ends = range(max(0, len(rest) - _LONGEST_SIGNATURE), len(rest))
    end = next((at for at in ends if rest[at] == "-- "), len(rest))
    yield from _text_blocks(rest[:end])
    if signature := rest[end + 1 :]:
        yield TextBlock("signature", list(signature))


def own_words(text: str) -> str:
    """The text without its quotes, diffs and signature."""
    blocks = (each for each in blocks_of(lines_of(text)) if isinstance(each, TextBlock))
    return "\n".join(line for each in blocks if each.kind == "text" for line in each.lines)


def _text_blocks(lines: Sequence[str]) -> Iterator[TextBlock]:
    for is_quote, group in groupby(lines, key=lambda line: line.startswith(">")):
        run = list(group)
        if filled := [at for at, line in enumerate(run) if line.strip()]:
            yield TextBlock("quote" if is_quote else "text", run[filled[0] : filled[-1] + 1])


def _starts_diff(lines: Sequence[str], at: int) -> bool:
    following = [*lines[at + 1 : at + 3], "", ""]
    if lines[at].startswith("diff -"):
        return bool(_FILE_HEADER.match(following[0]))
    is_named = lines[at].startswith("--- ") and following[0].startswith("+++ ")
    return is_named and following[1].startswith("@@ -")


def _read_diff(lines: Sequence[str], at: int) -> tuple[DiffBlock, int]:
    from unidiff.constants import RE_HUNK_HEADER

    diff = DiffBlock()
    if lines[at].startswith("diff -"):
        diff.path = lines[at].rpartition(" b/" if " b/" in lines[at] else " ")[2]
        at += 1
    while at < len(lines) and (header := _FILE_HEADER.match(lines[at])):
        _take_header(diff, header[1], lines[at][header.end() :])
        at += 1
    while at < len(lines) and (hunk := RE_HUNK_HEADER.match(lines[at][:_LONGEST_HUNK_HEADER])):
        diff.lines.append(DiffLine("hunk", lines[at], at))
        old, old_count, new, new_count = (int(number or 1) for number in hunk.groups()[:4])
        old_end, new_end = old + old_count, new + new_count
        at += 1
        while at < len(lines) and (kind := _KINDS.get(lines[at][:1])):
            in_old, in_new = kind in ("remove", "same"), kind in ("add", "same")
            if (in_old and old >= old_end) or (in_new and new >= new_end):
                break
            numbers = (old if in_old else None, new if in_new else None)
            diff.lines.append(DiffLine(kind, lines[at], at, *numbers))
            old, new, at = old + in_old, new + in_new, at + 1
    return diff, at


def _take_header(diff: DiffBlock, name: str, value: str) -> None:
    if name in ("---", "+++") and (path := value.partition("\t")[0]) != "/dev/null":
        diff.path = re.sub(r"^[ab]/", "", path.strip('"'))
    elif name in ("new file mode", "deleted file mode"):
        diff.remark = name.removesuffix(" mode")
    elif name in ("rename from", "copy from", "new mode"):
        diff.remark = f"{name} {value}"
    elif name == "Binary files":
        diff.remark = "binary"
