"""How long a series takes to review."""

from collections.abc import Sequence
from math import ceil

from mail_app.patches.series import SeriesPatch

_MINUTES_A_PATCH = 5
_LINES_A_MINUTE = 5
# Lines that are only taken away are quicker to check than new ones.
_REMOVED_WEIGHT = 0.5
_STEP = 15
MAX_REVIEW_MINUTES = 16 * 60


def review_minutes(patches: Sequence[SeriesPatch]) -> int:
    lines = sum(each.diff.added + each.diff.removed * _REMOVED_WEIGHT for each in patches)
    minutes = _MINUTES_A_PATCH * len(patches) + lines / _LINES_A_MINUTE
    return min(max(1, ceil(minutes / _STEP)) * _STEP, MAX_REVIEW_MINUTES)
