"""Each process counts in a file of its own, and a scrape adds the files up."""

import os
from pathlib import Path

from django.conf import settings


def forget_ended_processes() -> None:
    """For a start, when counters are expected to fall. Files would otherwise pile up for ever."""
    for path in Path(settings.NEXUS_METRICS_DIR).glob("*_*.db"):
        kind, _, process = path.stem.partition("_")
        if kind in {"counter", "histogram"} and process.isdecimal() and _has_ended(int(process)):
            path.unlink(missing_ok=True)


def _has_ended(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
