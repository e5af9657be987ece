"""Checklists: which lines of a text are boxes, and how one of them is ticked.

Only the converter knows whether `- [ ]` is a box, or code, or part of a sentence. So each line that
may be one is marked with its number, and the boxes are the marks that come out behind an input.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from hashlib import blake2s
from typing import NamedTuple

from django.utils.safestring import SafeString

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import plain_text
from nexus_site.lib.markdown.rendering import render_markdown

_MAYBE_BOX = re.compile(r"(?P<lead>[-+*>.\d\s]*)\[(?P<state>[ xX])\](?P<gap>[ \t]+)(?P<label>.*)")
# `plain_text` removes these two characters, so no text can forge a mark.
_MARK = re.compile("\x0e([0-9]+)\x0f ?")
_MARKED_BOX = re.compile(f"<input [^>]*> *{_MARK.pattern}")
_LIST_START = re.compile("<[uo]l[ >]")


class ChecklistItem(NamedTuple):
    # Counted from 0.
    line: int
    label: str
    is_done: bool
    # Names the item to `with_tick`, and never comes to name another one.
    key: str


class ChecklistProgress(NamedTuple):
    done: int
    total: int


def checklist_items(text: str) -> list[ChecklistItem]:
    lines = _lines(text)
    boxes = _maybe_boxes(lines)
    return _items(lines, _box_lines(_marked_html(lines))) if boxes else []


@lru_cache(maxsize=512)
def checklist_progress(text: str) -> ChecklistProgress:
    items = checklist_items(text)
    return ChecklistProgress(sum(item.is_done for item in items), len(items))


def item_with_key(text: str, key: str) -> ChecklistItem:
    """Refuses if the item has been reworded or removed since its key was given out."""
    for item in checklist_items(text):
        if item.key == key:
            return item
    raise InvalidInput("This checklist has changed since you opened it. Reload it and tick again.")


def with_tick(text: str, key: str, is_done: bool) -> str:
    item = item_with_key(text, key)
    return text if item.is_done == is_done else with_boxes(text, [item], is_done)


def with_label(text: str, item: ChecklistItem, label: str) -> str:
    lines = _lines(text)
    before, _, after = lines[item.line].rpartition(item.label)
    lines[item.line] = before + label + after
    return "\n".join(lines)


def unticked(text: str) -> str:
    return with_boxes(text, checklist_items(text), is_done=False)


def render_tickable(
    text: str, box: Callable[[ChecklistItem], SafeString], heading: SafeString | None = None
) -> SafeString:
    """Like `render_markdown`, with `box` drawing each box and `heading` above the first list."""
    lines = _lines(text)
    html: str = _marked_html(lines)
    items = {item.line: item for item in _items(lines, _box_lines(html))}
    if heading and (first := _MARKED_BOX.search(html)):
        start = max(found.start() for found in _LIST_START.finditer(html, 0, first.start()))
        html = html[:start] + heading + html[start:]
    html = _MARKED_BOX.sub(lambda found: box(items[int(found[1])]), html)
    return SafeString(_MARK.sub("", html))


def _lines(text: str) -> list[str]:
    return plain_text(text).split("\n")


def _maybe_boxes(lines: list[str]) -> dict[int, re.Match[str]]:
    return {number: box for number, line in enumerate(lines) if (box := _MAYBE_BOX.match(line))}


def _marked_html(lines: list[str]) -> SafeString:
    marked = list(lines)
    for number, box in _maybe_boxes(lines).items():
        marked[number] = f"{lines[number][: box.end('gap')]}\x0e{number}\x0f {box['label']}"
    return render_markdown("\n".join(marked))


def _box_lines(marked_html: str) -> list[int]:
    return [int(number) for number in _MARKED_BOX.findall(marked_html)]


def _items(lines: list[str], box_lines: list[int]) -> list[ChecklistItem]:
    """An item is known by its words. Twins differ only by place, so any rewording outdates them."""
    boxes = _maybe_boxes(lines)
    labels = {line: boxes[line]["label"].strip() for line in box_lines}
    uses = Counter(labels.values())
    wording = _digest(re.sub(r"\[[xX]\]", "[ ]", "\n".join(lines)))
    return [
        ChecklistItem(
            line=line,
            label=label,
            is_done=boxes[line]["state"] != " ",
            key=_digest(label) if uses[label] == 1 else f"{wording}-{line}",
        )
        for line, label in labels.items()
    ]


def with_boxes(text: str, items: Iterable[ChecklistItem], is_done: bool) -> str:
    lines = _lines(text)
    for item in items:
        before, _, after = lines[item.line].partition("[")
        lines[item.line] = f"{before}[{'x' if is_done else ' '}{after[1:]}"
    return "\n".join(lines)


def _digest(text: str) -> str:
    return blake2s(text.encode(), digest_size=8).hexdigest()
