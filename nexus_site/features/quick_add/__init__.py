"""Creating an item from one line of plain English."""

from nexus_site.features.quick_add.previews import QuickAddPreview, preview

__all__ = ["QuickAddPreview", "preview"]
