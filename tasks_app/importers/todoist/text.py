"""What Todoist writes inside text: @labels, Markdown in titles, and attachments."""

import json
import re
from typing import NamedTuple

from nexus_site.lib.markdown.escaping import literal
from tasks_app.importers.writing import link

_ATTACHMENT = re.compile(r"\[\[file\s*(\{(?:(?!\[\[file).)*?\})\s*\]\]", re.DOTALL)
_LINK = re.compile(r"\[([^\[\]]+)\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)")
_LINK_OR_LABEL = re.compile(rf"{_LINK.pattern}|(?<!\S)@([^\s@,]+),?")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
# It marks a task that has no tick box.
_HEADING_MARK = "* "


class Content(NamedTuple):
    title: str
    labels: list[str]
    # As Markdown. A title in Nexus is plain text, and cannot hold them.
    links: list[str]


def read_content(text: str) -> Content:
    labels, links = list[str](), list[str]()

    def take(found: re.Match[str]) -> str:
        name, address, label = found.groups("")
        if label:
            labels.append(label)
        else:
            links.append(link(name, address))
        return name

    rest = _LINK_OR_LABEL.sub(take, with_attachments_linked(text).removeprefix(_HEADING_MARK))
    return Content(" ".join(_BOLD.sub(r"\1", rest).split()) or text, labels, links)


def with_attachments_linked(text: str) -> str:
    """Left as it is, `[[file {…}]]` would be taken for a link to an item."""
    return _ATTACHMENT.sub(_attachment, text).replace("[[file {", literal("[[file {"))


def _attachment(found: re.Match[str]) -> str:
    try:
        file = json.loads(found[1])
    except (ValueError, RecursionError):
        return literal(found[0])

    def first_of(*keys: str) -> str:
        return next((file[key] for key in keys if file.get(key) and isinstance(file[key], str)), "")

    return link(first_of("file_name", "title"), first_of("file_url", "url", "image"))
