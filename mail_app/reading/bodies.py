"""A message's text as markup. Nothing in it is trusted, and nothing in it is loaded."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

from markupsafe import Markup, escape

from mail_app.reading.blocks import DiffBlock, DiffLine, blocks_of, lines_of, unquoted
from mail_app.reading.colouring import coloured, language_of
from mail_app.reading.review_comments import ReplyText, comments_by_line
from nexus_site.web.rendering import render_html

MAX_LINES_SHOWN = 5000
_MAX_LINES_COLOURED = 1000
# Of a longer quote only the end shows, since that is what the author answers.
_FOLDS_FROM, _KEPT_OF_A_QUOTE = 8, 4
_DEEPEST_COLOUR = 3
_ADDRESS = re.compile(r"""(https?://[^\s<>"⟨]*[^\s<>"⟨.,;:!?')\]])""")
# These can make code read as something that it is not.
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
_LINK = Markup('<a href="{0}" target="_blank" rel="noreferrer nofollow">{0}</a>')


def render_body(text: str, replies: Iterable[ReplyText] = (), *, has_syntax: bool = True) -> Markup:
    """With the remarks of `replies` under the lines of its diff that they quote."""
    lines = lines_of(_REORDERING.sub(lambda found: f"⟨U+{ord(found[0]):X}⟩", text))
    blocks = list(blocks_of(lines[:MAX_LINES_SHOWN]))
    diff_lines = [line for each in blocks if isinstance(each, DiffBlock) for line in each.lines]
    context = {
        "blocks": [("diff" if isinstance(it, DiffBlock) else it.kind, it) for it in blocks],
        "comments": comments_by_line(diff_lines, replies) if diff_lines else {},
        "lines_left_out": max(0, len(lines) - MAX_LINES_SHOWN),
        "with_links": with_links,
        "folded": _folded,
        "quoted": _quoted,
        "code": partial(_code, _MAX_LINES_COLOURED if has_syntax else 0),
    }
    return Markup(render_html("mail/body.html", context))


def with_links(text: str) -> Markup:
    parts = _ADDRESS.split(text)
    return Markup().join(_LINK.format(it) if at % 2 else escape(it) for at, it in enumerate(parts))


def _folded(lines: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """The part of a quote that is folded away, and the part that shows."""
    cut = len(lines) - _KEPT_OF_A_QUOTE if len(lines) >= _FOLDS_FROM else 0
    return lines[:cut], lines[cut:]


def _quoted(lines: Sequence[str]) -> Markup:
    def look(line: tuple[int, str]) -> tuple[int, str]:
        depth, text = line
        is_change = text[:1] in ("+", "-") and not text.startswith(("- ", "--", "+++"))
        return min(depth, _DEEPEST_COLOUR), text[0] if is_change else ""

    run = Markup('<div data-depth="{}" data-sign="{}">{}\n</div>')
    return Markup().join(
        run.format(*key, with_links("\n".join(text for _, text in group)))
        for key, group in groupby(map(unquoted, lines), key=look)
    )


def _code(lines_coloured: int, diff: DiffBlock, line: DiffLine) -> Markup:
    if line.kind in ("hunk", "note"):
        return escape(line.text)
    language = language_of(diff.path) if line.position < lines_coloured else None
    return escape(line.text[:1] or " ") + coloured(line.text[1:], language)
