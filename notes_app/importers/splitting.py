"""Cuts a text that is too long for one note, or has too many links, into parts that fit."""

import re
from collections.abc import Iterator

from nexus_site.core.linkable import MAX_LINKS
from nexus_site.lib.fields import MAX_MARKDOWN_BYTES
from nexus_site.lib.markdown.code_blocks import code_blocks

# Half of each limit leaves room to edit a part, and keeps it quick to show.
_PART_BYTES, _PART_LINKS = MAX_MARKDOWN_BYTES // 2, MAX_LINKS // 2
_LINK = re.compile(r"\[\[([^\[\]|\n]+)")
# A line, or a piece of a very long one. That ends after a link or a word, if it can.
_PIECE = re.compile(r".{0,2000}(?:\n|\Z)|.{1,2000}\]\]|.{1,2000} |.{2000}")


def parts_of(text: str) -> list[str]:
    if len(text.encode()) <= MAX_MARKDOWN_BYTES and len(set(_LINK.findall(text))) <= MAX_LINKS:
        return [text]
    parts, part, size, links = [], list[str](), 0, 0
    for piece, fence in _pieces(text):
        fullness = max(size / _PART_BYTES, links / _PART_LINKS)
        is_between_paragraphs = part[-1:] == ["\n"] and not fence
        if piece.strip() and fullness >= (0.8 if is_between_paragraphs else 1):
            parts.append("".join(part).rstrip("\n") + (fence and f"\n{fence}"))
            part, size, links = [fence and f"{fence}\n"], 0, 0
        part.append(piece)
        size, links = size + len(piece.encode()), links + piece.count("[[")
    return [*parts, "".join(part)]


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each with the fence that is open where it begins."""
    fences = {line: block.fence for block in code_blocks(text) for line in block.lines[1:]}
    line = 0
    for piece in _PIECE.findall(text):
        yield piece, fences.get(line, "")
        line += piece.endswith("\n")
