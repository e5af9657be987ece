"""Fenced code.

Python-Markdown's own extension sees none inside a list or a quotation. It also searches the whole
text again for each fence that is never closed, in one call that the time limit cannot stop.
"""

import re
from html import escape

from markdown.preprocessors import Preprocessor

from nexus_site.lib.markdown.code_blocks import code_blocks
from nexus_site.lib.markdown.time_limit import check_time_limit

_SET_IN = re.compile(r"[-+*>.\d ]+(?:```|~~~)")
_OPENING = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")


class Fences(Preprocessor):
    """Sets aside each block that opens at a line's start. A fence that is never closed is text."""

    def run(self, lines: list[str]) -> list[str]:
        bare = [line.rstrip(" ") for line in lines]
        last_seen = {line: number for number, line in enumerate(bare)}
        kept: list[str] = []
        position = 0
        while position < len(lines):
            opening = _OPENING.match(lines[position])
            if opening and last_seen.get(opening[0], 0) > position:
                end = bare.index(opening[0], position + 1)
                code = "".join(f"{line}\n" for line in lines[position + 1 : end])
                kept += ["", self.md.htmlStash.store(_html(code)), ""]
                position = end
            else:
                kept.append(lines[position])
            position += 1
        return kept


class NestedFences(Preprocessor):
    """Sets the other blocks aside, and leaves a placeholder where each opening fence stood."""

    def run(self, lines: list[str]) -> list[str]:
        if not any(map(_SET_IN.match, lines)):
            return lines
        kept: list[str] = []
        position = 0
        for block in code_blocks("\n".join(lines), check_time_limit):
            if not block.fence:
                continue
            kept += lines[position : block.lines.start]
            lead = lines[block.lines.start].partition(block.fence)[0]
            # After an empty line, it would end the list or be taken for indented code.
            while lead.isspace() and kept and not kept[-1].strip():
                kept.pop()
            kept.append(lead + self.md.htmlStash.store(_html(block.code)))
            position = block.lines.stop
        return kept + lines[position:]


def _html(code: str) -> str:
    return f"<pre><code>{escape(code)}</code></pre>"
