"""Keep's plain text as Markdown that shows the same."""

import re
from collections.abc import Iterator

from nexus_site.lib.fields import plain_text
from nexus_site.lib.markdown.escaping import escaped, link_to, literal, quoted
from notes_app.importers.keep.reading import Annotation, KeepNote

_QUOTATION = re.compile("^>", re.MULTILINE)
# A box that was typed into a text note is meant as one.
_ESCAPED_BOX = re.compile(r"^( *[-+*] )\\\[([ xX])\\\](?= )", re.MULTILINE)
# Markdown drops an indent, or takes it for code.
_INDENT = re.compile(r"^[ \t]+(?![ \t]|[-+*] |\d+\. |$)", re.MULTILINE)


def blocks_of(note: KeepNote) -> Iterator[str]:
    yield as_markdown(note.text_content)
    items = ((item.is_checked, _one_line(item.text)) for item in note.list_content)
    yield "\n".join(f"- [{'x' if is_done else ' '}] {text}" for is_done, text in items if text)
    yield "\n".join(filter(None, map(_annotation, note.annotations)))


def as_markdown(text: str) -> str:
    text = plain_text(text).strip("\n").rstrip()
    text = _INDENT.sub(lambda indent: "\xa0" * len(indent[0].expandtabs(4)), text)
    return _ESCAPED_BOX.sub(r"\1[\2]", _QUOTATION.sub(r"\\>", escaped(text)))


def _one_line(text: str) -> str:
    return as_markdown(" ".join(text.split()))


def _annotation(annotation: Annotation) -> str:
    link = _one_line(annotation.title)
    if url := plain_text(annotation.url).strip():
        link = link_to(url, literal(plain_text(annotation.title))) if link else quoted(url)
    return ": ".join(filter(None, [link, _one_line(annotation.description)]))
