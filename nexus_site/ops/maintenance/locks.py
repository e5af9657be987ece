"""Locks between one host's processes. The system frees them however a process ends."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from nexus_site.ops.maintenance.errors import MaintenanceError, explaining


class Locked(MaintenanceError):
    pass


@contextmanager
def locked(path: Path, refusal: str, mode: int = fcntl.LOCK_EX) -> Iterator[None]:
    with explaining(f"Cannot write in {path.parent}"):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = path.open("a")
    with file:
        try:
            fcntl.flock(file, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Locked(refusal) from None
        yield


@contextmanager
def sharing_the_data() -> Iterator[None]:
    with locked(_data_lock(), "A restore or an upgrade is running. Wait for it.", fcntl.LOCK_SH):
        yield


@contextmanager
def alone_with_the_data() -> Iterator[None]:
    with locked(_data_lock(), "Nexus is running on this data. Stop it first. Nothing was changed."):
        yield


def _data_lock() -> Path:
    return Path(settings.NEXUS_DATA_DIR, f"{settings.NEXUS_TABLE}.{settings.NEXUS_STORE}.lock")
