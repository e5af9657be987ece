"""Plain English as a draft. Nothing here reads storage or the time. See docs/quick-add.md."""

from nexus_site.features.phrases.facts import Present
from nexus_site.features.phrases.reading import TYPE_NAMES, Reading, read_due, read_phrase

__all__ = ["TYPE_NAMES", "Present", "Reading", "read_due", "read_phrase"]
