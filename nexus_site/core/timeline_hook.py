"""Moves the SPANS mark when a commit touches something that is long or repeats."""

from collections.abc import Iterable

from nexus_site.core.commit_hooks import CommitHook
from nexus_site.core.edit import Edit
from nexus_site.core.timeline import SPANS, is_span


class TimelineHook(CommitHook):
    def groups(self, edit: Edit) -> Iterable[str]:
        items = (edit.stored_item, edit.new_item)
        return [SPANS] if any(item and is_span(item) for item in items) else []
