"""What Z and Shift+Z come to next. It is worked out from the log, so it outlasts a reload."""

from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from nexus_site.core.log import Change, changes_after
from nexus_site.core.viewer import Viewer
from nexus_site.features.trash.undo_steps import can_be_undone

# A stray key must not take back something that the user has long forgotten.
REACH = timedelta(days=1)
MOST_CHANGES = 300


class UndoStacks(NamedTuple):
    """Undo ids, the latest last. To redo an action is to undo the change that took it back."""

    done: list[int]
    undone: list[int]


def undo_stacks(viewer: Viewer) -> UndoStacks:
    recent = list(islice(changes_after(viewer, viewer.now - REACH), MOST_CHANGES))
    done, undone = stacks = UndoStacks([], [])
    seen: set[int] = set()
    for change in reversed(recent):
        if change.undo_id in seen or not _is_own_action(viewer, change):
            continue
        seen.add(change.undo_id)
        if change.undoes is None:
            done.append(change.undo_id)
            undone.clear()
        elif change.undoes in done:
            done.remove(change.undoes)
            undone.append(change.undo_id)
        elif change.undoes in undone:
            undone.remove(change.undoes)
            done.append(change.undo_id)
    return stacks


def _is_own_action(viewer: Viewer, change: Change) -> bool:
    is_by_hand = change.channel == "web" and change.is_own(viewer)
    return is_by_hand and any(map(can_be_undone, change.items))
