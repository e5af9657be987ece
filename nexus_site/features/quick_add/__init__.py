"""Creating an item from one line of plain English."""

from nexus_site.features.quick_add.previews import Preview, preview

__all__ = ["Preview", "preview"]
