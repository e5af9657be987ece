"""How the latest nightly backup went, for the admin's pages."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Self

from django.conf import settings
from django.core.files.storage import default_storage

from nexus_site.core.connection import table
from nexus_site.core.entity import Value, attributes_of
from nexus_site.features.files.folder_storage import FolderStorage
from nexus_site.lib.fields import Instant
from nexus_site.store import Key

_KEY = Key("SITE", "BACKUP")
_LATE_AFTER = timedelta(days=2)


def is_nightly_on() -> bool:
    return bool(settings.NEXUS_BACKUPS)


def shares_the_datas_disk() -> bool:
    is_data_here = settings.NEXUS_STORE == "sqlite" or isinstance(default_storage, FolderStorage)
    folders = settings.NEXUS_BACKUP_DIR, settings.NEXUS_DATA_DIR
    return is_nightly_on() and is_data_here and len(set(map(_disk_of, folders))) == 1


def _disk_of(folder: Path) -> int:
    """The backups' folder is made only with the first of them."""
    try:
        return folder.stat().st_dev
    except OSError:
        return _disk_of(folder.parent)


class BackupStatus(Value):
    succeeded_at: Instant | None = None
    # Why the latest attempt failed, or what it had to leave out.
    problem: str = ""

    @classmethod
    def load(cls) -> Self:
        return cls.model_validate(table().get(_KEY) or {})

    def save(self) -> None:
        table().put(_KEY.attributes() | {"entityType": "BACKUP_STATUS"} | attributes_of(self))

    def warning(self, now: datetime) -> str:
        """A full disk can keep even the problem from being saved, so silence is a warning too."""
        if not is_nightly_on():
            return ""
        is_late = self.succeeded_at is not None and now - self.succeeded_at > _LATE_AFTER
        return self.problem or ("None has been made for over two days." if is_late else "")
