"""Plain text as Markdown that shows the same, for what is imported."""

import re
from urllib.parse import quote

_MARKS = r"""
    [\\`*\[\]] | (?<![^\W_])_ | _(?![^\W_]) | ~(?=~) | =(?==\S) | (?P<entity> &(?=\#?\w+;) )
    | ^\#(?=\#*(?:[ ]|$)) | ^[-=](?=[-=]*[ ]*$)
"""
_ADDRESS_OR_BULLET = r"(?P<kept> (?:https?://|www\.)[^\s<>\[\]`*\\]+ | ^[ ]*\*[ ] )"
_IN_A_LINE = re.compile(_MARKS, re.VERBOSE)
_IN_A_TEXT = re.compile(f"{_ADDRESS_OR_BULLET} | {_MARKS}", re.MULTILINE | re.VERBOSE)


def escaped(text: str) -> str:
    """Lists, quotations and addresses read the same as Markdown, so they are left as they are."""
    return _IN_A_TEXT.sub(lambda found: found["kept"] or _escape(found), text)


def trimmed(text: str) -> str:
    lines = "\n".join(line.rstrip() for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip("\n")


def literal(text: str) -> str:
    """On one line, and fit to stand inside other markup, such as a link's label."""
    return _IN_A_LINE.sub(_escape, " ".join(text.split()))


def link_to(address: str, label: str) -> str:
    """The label is Markdown already."""
    return f"[{label}]({quoted(address)})"


def quoted(address: str) -> str:
    """Without the spaces and brackets that would end it."""
    return quote(address, safe="%/:?#@!$&+,;=~", errors="replace")


def _escape(mark: re.Match[str]) -> str:
    return "&amp;" if mark["entity"] else f"\\{mark[0]}"
