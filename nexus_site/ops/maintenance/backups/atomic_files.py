"""Files that are either whole and on disk or not there, however their writer ends."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

_PREFIX, _SUFFIX = ".nexus-", ".unfinished"
_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def writing_whole(target: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read the file."""
    _remove_abandoned(target.parent)
    name = f"{_PREFIX}{secrets.token_hex(8)}{_SUFFIX}"
    with ExitStack() as stack:
        stack.callback((draft := target.with_name(name)).unlink, missing_ok=True)
        nameless = _open_nameless(target.parent)
        handle = nameless or os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        file = stack.enter_context(os.fdopen(handle, "wb"))
        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)
        yield file
        file.flush()
        os.fsync(handle)
        if nameless:
            # Python follows the link only when it is given a folder, which this path ignores.
            os.link(_OPEN_FILES / str(handle), draft, src_dir_fd=handle)
        draft.replace(target)
    # Some network file systems cannot sync a folder.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _open_nameless(folder: Path) -> int | None:
    """Linux frees such a file when its process is killed. macOS and NFS have none."""
    with suppress(AttributeError, OSError):
        if _OPEN_FILES.is_dir():
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return None


def _remove_abandoned(folder: Path) -> None:
    """A draft is locked for as long as its writer lives. Earlier releases began theirs with tmp."""
    for prefix in (_PREFIX, "tmp"):
        for draft in folder.glob(f"{prefix}*{_SUFFIX}"):
            with suppress(OSError), draft.open("r+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                draft.unlink()
