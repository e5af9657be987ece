"""The text of an e-mail as Markdown that shows what was sent."""

from nexus_site.lib.markdown.escaping import escaped, trimmed


def from_plain(text: str) -> str:
    return escaped(trimmed(text))
