"""The folder of automatic backups. They share one copy of each file, in `files/`."""

import os
import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from django.conf import settings
from django.core.files.storage import default_storage

from nexus_site.features.files.storage import open_path
from nexus_site.ops.maintenance import locks
from nexus_site.ops.maintenance.backups import age
from nexus_site.ops.maintenance.backups.atomic_files import writing_whole
from nexus_site.ops.maintenance.backups.layout import FILES, place_beside
from nexus_site.ops.maintenance.backups.reading import is_backup, open_backup, sha256_of
from nexus_site.ops.maintenance.backups.writing import (
    WrittenBackup,
    copy_and_digest,
    digest_in,
    write_backup,
    writing_for,
)
from nexus_site.ops.maintenance.errors import MaintenanceError
from nexus_site.store import Table
from nexus_site.store.sqlite import SqliteTable

# A backup must never be what leaves the table with no room to write.
SPARE_BYTES = 100 * 2**20


@dataclass(frozen=True)
class BackupFolder:
    folder: Path
    recipients: Sequence[str] = ()

    @classmethod
    def configured(cls) -> Self:
        return cls(Path(settings.NEXUS_BACKUP_DIR), settings.NEXUS_BACKUP_RECIPIENTS)

    def path(self, label: str) -> Path:
        suffix = age.SUFFIX if self.recipients else ""
        return self.folder / f"{settings.NEXUS_TABLE}-{label}.zip{suffix}"

    def backups(self, label: str) -> list[Path]:
        """Encrypted or not. The label is a pattern."""
        name = f"{settings.NEXUS_TABLE}-{label}.zip"
        return [*self.folder.glob(name), *self.folder.glob(name + age.SUFFIX)]

    def file(self, path: str) -> Path:
        """The readable copy of a file, which an encrypted backup does not have."""
        return self.folder / place_beside(path, ())

    def locked(self) -> AbstractContextManager[None]:
        return locks.locked(self.folder / ".lock", "Another automatic backup is running.")

    def add(self, table: Table, path: Path) -> WrittenBackup:
        self._need_room(table.path.stat().st_size if isinstance(table, SqliteTable) else 0)
        keep = self._keep_encrypted if self.recipients else self._keep
        written = write_backup(table, path, keep, self.recipients)
        if self.recipients:
            places = (place_beside(each, self.recipients) for each in written.manifest.files)
            with writing_whole(_list_beside(path)) as file:
                file.write("\n".join(places).encode())
        return written

    def remove(self, path: Path) -> None:
        path.unlink()
        _list_beside(path).unlink(missing_ok=True)

    def drop_unused_files(self) -> None:
        used: set[Path] = set()
        for path in self.folder.glob(f"*.zip{age.SUFFIX}"):
            try:
                used.update(self.folder / place for place in _list_beside(path).read_text().split())
            except OSError:
                return
        for path in self.folder.glob("*.zip"):
            try:
                with open_backup(path) as backup:
                    used.update(map(self.file, backup.manifest.files))
            except MaintenanceError as error:
                # One that is closed to us, or from a later release, may need any of the files.
                if isinstance(error.__cause__, OSError) or is_backup(path):
                    return
        # Only what a backup can have made: the folder may hold the operator's things too.
        for pattern in ("*/files/*/*", "*/imports/*", "encrypted/??/*"):
            for path in set((self.folder / FILES).glob(pattern)) - used:
                path.unlink()
                with suppress(OSError):
                    path.parent.rmdir()

    def _keep(self, path: str) -> str | None:
        kept, named = self.file(path), digest_in(path)
        if kept.exists():
            return named or sha256_of(kept.open("rb"))
        kept.parent.mkdir(parents=True, exist_ok=True)
        digest = sha256_of(kept.open("rb")) if _link(path, kept) else self._copy(path, kept)
        return _if_sound(kept, digest, named)

    def _keep_encrypted(self, path: str) -> str | None:
        kept, named = self.folder / place_beside(path, self.recipients), digest_in(path)
        if named and kept.exists():
            return named
        kept.parent.mkdir(parents=True, exist_ok=True)
        return _if_sound(kept, self._copy(path, kept), named)

    def _copy(self, path: str, kept: Path) -> str | None:
        if (source := open_path(path)) is None:
            return None
        with source:
            self._need_room(default_storage.size(path))
            with writing_for(self.recipients, kept) as copy:
                return copy_and_digest(source, copy)

    def _need_room(self, size: int) -> None:
        free, needed = shutil.disk_usage(self.folder).free, size + SPARE_BYTES
        if free < needed:
            raise MaintenanceError(
                f"The disk of {self.folder} has {free // 2**20:,} MB free, "
                f"and a backup needs {needed // 2**20:,} MB."
            )


def _list_beside(backup: Path) -> Path:
    """Names the files that an encrypted backup uses, since this host cannot read it."""
    return backup.with_name(f"{backup.name}.files")


def _if_sound(kept: Path, digest: str | None, named: str | None) -> str | None:
    if digest and named and digest != named:
        kept.unlink()
        return None
    return digest


def _link(path: str, kept: Path) -> bool:
    """A stored file is never written in place, so on one disk a second name is a free copy."""
    try:
        os.link(default_storage.path(path), kept)
    except (OSError, NotImplementedError):
        return False
    return True
