"""A step of the migration to format 2: descriptions that came as HTML become Markdown."""

from nexus_site.features.ical_originals.large_lines import MAX_TEXT_BYTES
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.descriptions import EVENT_DESCRIPTION, is_html
from nexus_site.ops.maintenance.bulk import rewrite_all
from nexus_site.store import Item, Table, item_size


def convert_html_descriptions(table: Table) -> None:
    rewrite_all(table, with_markdown_description)


def with_markdown_description(item: Item) -> Item:
    """The HTML joins the kept lines, so a phone is served what it was before."""
    text, lines = item.get("description"), item.get("icalLines")
    # Links in the text have an index of their own, which a new text could contradict.
    if not (text and lines and "<" in text) or "[[" in text:
        return item
    kept = Component.parse("VEVENT", lines)
    line = kept.first("DESCRIPTION") or Property.of_text("DESCRIPTION", text)
    # An event with no stamp was made in Nexus, where tags are meant as they are typed.
    if not (kept.first("DTSTAMP") and is_html(line) and line.text == text):
        return item
    lines = lines if kept.first("DESCRIPTION") else [str(line), *lines]
    converted = item | {"description": EVENT_DESCRIPTION.read([line]), "icalLines": lines}
    return converted if item_size(converted) <= MAX_TEXT_BYTES else item
