"""Users' Markdown as HTML that is safe to show, and the checklists in it."""

from nexus_site.lib.markdown.checklists import (
    ChecklistItem,
    ChecklistProgress,
    checklist_items,
    checklist_progress,
    render_tickable,
    unticked,
    with_tick,
)
from nexus_site.lib.markdown.rendering import render_markdown

__all__ = [
    "ChecklistItem",
    "ChecklistProgress",
    "checklist_items",
    "checklist_progress",
    "render_markdown",
    "render_tickable",
    "unticked",
    "with_tick",
]
