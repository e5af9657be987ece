"""Opens a backup, and says why when it cannot be trusted."""

import hashlib
import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from nexus_site.ops.maintenance.backups import age
from nexus_site.ops.maintenance.backups.layout import (
    CHUNK_BYTES,
    FILES,
    ITEMS,
    LAYOUT,
    MANIFEST,
    BackupManifest,
    place_beside,
)
from nexus_site.ops.maintenance.errors import MaintenanceError, explaining
from nexus_site.store import Item, Put, RuleBroken, rules
from nexus_site.store import format as formats
from nexus_site.store.sqlite.rows import from_body

# What zipfile, json and pydantic raise on bytes that have changed.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)


@dataclass(frozen=True)
class Backup:
    path: Path
    archive: ZipFile
    manifest: BackupManifest
    identities: Sequence[age.Identity]

    def items(self) -> Iterator[Item]:
        with self.archive.open(ITEMS) as member:
            yield from (from_body(line.decode()) for line in member)

    def open_file(self, path: str) -> IO[bytes]:
        if not self.manifest.has_files_beside:
            return self.archive.open(f"{FILES}/{path}")
        kept = self.path.parent / place_beside(path, self.manifest.recipients)
        return age.decrypted(kept, self.identities) if self.manifest.recipients else kept.open("rb")

    def verify_items(self) -> None:
        with _reporting_damage(self.path):
            if sha256_of(self.archive.open(ITEMS)) != self.manifest.items_sha256:
                raise ValueError("its items do not match their checksum")
            for item in self.items():
                rules.check_writes([Put(item)])

    def damaged_files(self) -> list[str]:
        return [path for path in self.manifest.files if not self._is_sound(path)]

    def _is_sound(self, path: str) -> bool:
        try:
            return sha256_of(self.open_file(path)) == self.manifest.files[path]
        except _DAMAGE:
            return False


@contextmanager
def open_backup(path: Path, identities: Sequence[age.Identity] = ()) -> Iterator[Backup]:
    with explaining(f"Cannot read {path}"):
        file = _decrypted(path, identities) if age.is_encrypted(path) else path.open("rb")
    with file, _as_zip(path, file) as archive:
        yield Backup(path, archive, _manifest(path, archive), identities)


def is_backup(path: Path) -> bool:
    """Whether it was made as one, in any format. It may be damaged within."""
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except _DAMAGE:
        return False


def sha256_of(stream: IO[bytes]) -> str:
    """Reads the stream to its end, and closes it."""
    digest = hashlib.sha256()
    with stream:
        while chunk := stream.read(CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest()


def _decrypted(path: Path, identities: Sequence[age.Identity]) -> IO[bytes]:
    if not identities:
        raise MaintenanceError(f"{path} is encrypted. Name its private key's file with --identity.")
    try:
        return age.decrypted(path, identities)
    except ValueError as error:
        cause = "it is damaged, or was made for another key"
        raise MaintenanceError(f"{path} cannot be decrypted: {cause} ({error}).") from None


def _as_zip(path: Path, file: IO[bytes]) -> ZipFile:
    start = file.read(16)
    try:
        return ZipFile(file)
    except _DAMAGE:
        if start.startswith(b"PK"):
            cause = "is cut short, or its end is damaged. Copy it again"
        elif start.startswith(b"SQLite format 3"):
            cause = "is a SQLite file and not a backup. Put it in the data folder to use it"
        else:
            cause = "is not a Nexus backup" if start else "is empty"
        raise MaintenanceError(f"{path} {cause}.") from None


def _manifest(path: Path, archive: ZipFile) -> BackupManifest:
    if {MANIFEST, ITEMS}.isdisjoint(archive.namelist()):
        raise MaintenanceError(f"{path} is not a Nexus backup. An export goes to `nexus import`.")
    with _reporting_damage(path):
        fields = json.loads(archive.read(MANIFEST))
        # Before the other fields, which a later release may have changed.
        if fields["layout"] > LAYOUT or fields["formatVersion"] > formats.FORMAT_VERSION:
            raise MaintenanceError(
                f"{path} is in a newer format than this release reads. Upgrade Nexus to restore it."
            )
        manifest = BackupManifest.model_validate(fields)
        if any({"", ".."} & set(name.split("/")) for name in manifest.files):
            raise ValueError("a file's path leads out of the storage")
    return manifest


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, TypeError, RuleBroken) as error:
        raise MaintenanceError(f"{path} is damaged: {error}.") from error
