"""What a backup holds: a zip of the items, the files, and a manifest of their checksums."""

from collections.abc import Sequence
from hashlib import sha256

from pydantic import Field

from nexus_site.core.entity import Value
from nexus_site.lib.fields import Instant

# The version of this layout. The items have their own, which is the table's format.
LAYOUT = 2
MANIFEST, ITEMS, FILES = "nexus-backup.json", "items.jsonl", "files"
CHUNK_BYTES = 2**20


def place_beside(path: str, recipients: Sequence[str]) -> str:
    """Where a shared copy of a file is, from the backup's folder."""
    if not recipients:
        return f"{FILES}/{path}"
    # A path ends in a digest of the content, which must not be given away.
    name = sha256(" ".join([*sorted(recipients), path]).encode()).hexdigest()
    return f"{FILES}/encrypted/{name[:2]}/{name}.age"


class BackupManifest(Value):
    layout: int = LAYOUT
    format_version: int
    made_at: Instant
    # False when the items were read over time, so that a restore must check what is derived.
    is_one_instant: bool
    users: int
    items: int
    items_sha256: str
    # SHA-256 by path in the storage.
    files: dict[str, str] = Field(default_factory=dict)
    # Whether the files are in a folder next to the zip, which several backups share.
    has_files_beside: bool = False
    # Only an encrypted backup has these: whom it is for, and the keys to the secrets in its items.
    recipients: tuple[str, ...] = ()
    encryption_keys: tuple[str, ...] = Field(default=(), repr=False)

    @property
    def summary(self) -> str:
        counts = {"user": self.users, "item": self.items, "file": len(self.files)}
        return ", ".join(f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items())
