"""The default storage: a folder, in which a file is either whole and on disk, or not there."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.utils.encoding import force_bytes


class FolderStorage(FileSystemStorage):
    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        """Saving replaces, as it does on S3."""
        return name

    def _save(self, name: str, content: "File[Any]") -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        # Only this server's user can read a temporary file, and it keeps that mode.
        with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            try:
                draft.writelines(map(force_bytes, content.chunks()))
                draft.flush()
                os.fsync(draft.fileno())
                Path(draft.name).replace(path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
        return name
