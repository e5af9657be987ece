"""Lists as people type them: straight after a line of text, and nested by any indent."""

import re

from markdown.preprocessors import Preprocessor

_ITEM = re.compile(r"( *)(?:[-+*]|(\d{1,9})\.) +\S")


class EverydayLists(Preprocessor):
    """Rewrites them to what Python-Markdown needs: a blank line before, four spaces a level."""

    def run(self, lines: list[str]) -> list[str]:
        tidy: list[str] = []
        indents: list[int] = []
        was_numbered = False
        for line in lines:
            item = _ITEM.match(line)
            follows_text = bool(tidy and tidy[-1].strip())
            if item is None or not (indents or _can_open_list(item, follows_text)):
                if line[:1].strip() and (not follows_text or line.startswith("#")):
                    indents = []
                tidy.append(line)
                continue
            indent, is_first = len(item[1]), not indents
            while indents and indents[-1] > indent - 2:
                indents.pop()
            if not indents:
                if follows_text and (is_first or was_numbered != bool(item[2])):
                    tidy.append("")
                was_numbered = bool(item[2])
            tidy.append("    " * len(indents) + line.lstrip())
            indents.append(indent)
        return tidy


def _can_open_list(item: re.Match[str], follows_text: bool) -> bool:
    """Four spaces make code, and a sentence can wrap onto a line such as "2027. Then"."""
    return len(item[1]) < 4 and not (follows_text and item[2] not in (None, "1"))
