"""Finds the line of a patch that each remark in a reply is about, by what the reply quotes."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from mail_app.reading.blocks import DiffLine, lines_of, unquoted

_OMISSION = re.compile(r"[\[(<]? ?(\.{2,}|…|snip+(ed)?|cut|trimmed) ?[\])>]?", re.IGNORECASE)
# A closing brace is everywhere, so the lines above it decide which one was quoted.
_LINES_COMPARED = 12
_CHARACTERS_READ = 200_000
_PLACES_TRIED = 100
MAX_REMARKS_OF_A_REPLY = 60


class ReplyText(NamedTuple):
    author: str
    url: str
    text: str
    # 1 for a reply to the patch, 2 for a reply to that. The patch is quoted this deeply.
    generation: int = 1


class ReviewComment(NamedTuple):
    reply: ReplyText
    text: str


def comments_by_line(
    diff_lines: Iterable[DiffLine], replies: Iterable[ReplyText]
) -> dict[int, list[ReviewComment]]:
    """By the `position` of the last line that was quoted before each."""
    lines = [line for line in diff_lines if line.text.strip()]
    texts = [_squeezed(line.text) for line in lines]
    places: defaultdict[str, list[int]] = defaultdict(list)
    for at, text in enumerate(texts):
        places[text].append(at)
    comments: defaultdict[int, list[ReviewComment]] = defaultdict(list)
    for reply in replies:
        reached = 0
        for quoted, remark in islice(_remarks(reply), MAX_REMARKS_OF_A_REPLY):
            found = places.get(quoted[-1], [])
            onward = bisect_left(found, reached)
            tried = [*found[onward : onward + _PLACES_TRIED], *found[: min(onward, _PLACES_TRIED)]]
            if tried:
                reached = max(tried, key=lambda at: _agreement(texts, at, quoted))
                comments[lines[reached].position].append(ReviewComment(reply, remark))
    return comments


def _remarks(reply: ReplyText) -> Iterator[tuple[list[str], str]]:
    """Each run of the author's own lines, after the lines of the patch that lead up to it."""
    lines = takewhile(lambda line: line != "-- ", lines_of(reply.text[:_CHARACTERS_READ]))
    quoted: list[str] = []
    for depth, run in groupby(map(unquoted, lines), key=lambda line: line[0]):
        texts = [text for _, text in run if not _OMISSION.fullmatch(text.strip())]
        if depth == reply.generation:
            quoted += filter(None, map(_squeezed, texts))
        elif depth == 0 and (remark := "\n".join(texts).strip("\n")).strip():
            if quoted:
                yield quoted[-_LINES_COMPARED:], remark
            quoted = []


def _agreement(texts: Sequence[str], at: int, quoted: Sequence[str]) -> int:
    above = reversed(texts[max(0, at + 1 - len(quoted)) : at + 1])
    pairs = zip(above, reversed(quoted), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _squeezed(text: str) -> str:
    """Mail programs turn tabs into spaces."""
    return "".join(text.split())
