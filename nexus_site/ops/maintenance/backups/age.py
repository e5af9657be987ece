"""Backups that only the holder of a private key can read, in the format of the `age` tool."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings

from nexus_site.ops.maintenance.errors import MaintenanceError, explaining

SUFFIX = ".age"
_OPENING = b"age-encryption.org/"

# pyrage is imported where it is used, since most sites' processes never need it.
Identity = Any


class _Output:
    """pyrage ignores an error in its last write, so a full disk would pass as a whole backup."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._error: OSError | None = None

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        if self._error:
            raise self._error

    def write(self, data: bytes) -> int:
        try:
            return self._file.write(data)
        except OSError as error:
            self._error = error
            raise


def is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING


def identities_in(path: Path) -> list[Identity]:
    """The private keys in a file as `age-keygen` writes it."""
    import pyrage

    with explaining(f"Cannot read {path}"):
        lines = [line.strip() for line in path.read_text(errors="replace").splitlines()]
    with suppress(pyrage.IdentityError):
        keys = [line for line in lines if line and not line.startswith("#")]
        if keys:
            return [pyrage.x25519.Identity.from_str(key) for key in keys]
    raise MaintenanceError(f"{path} is not an age identity file, with a line AGE-SECRET-KEY-1…")


@contextmanager
def encrypting(file: IO[bytes], recipients: Sequence[str]) -> Iterator[IO[bytes]]:
    """pyrage pulls its input, so it reads from a pipe. Nothing readable touches the disk."""
    import pyrage

    try:
        keys = [pyrage.x25519.Recipient.from_str(each) for each in recipients]
    except pyrage.RecipientError:
        # The value is not quoted, since a private key is the likeliest mistake.
        raise MaintenanceError("A recipient must be an age public key: age1…") from None
    near, far = os.pipe()

    def pump() -> None:
        with os.fdopen(near, "rb") as source, _Output(file) as output:
            pyrage.encrypt_io(source, output, keys)

    with ThreadPoolExecutor(1) as thread:
        pumping = thread.submit(pump)
        # The pipe breaks when the pump has failed, and the pump knows why.
        with suppress(BrokenPipeError), os.fdopen(far, "wb") as sink:
            yield sink
    pumping.result()


def decrypted(path: Path, identities: Sequence[Identity]) -> IO[bytes]:
    """Into a file with no name, which no crash leaves behind. `ValueError` gives the cause."""
    import pyrage

    with path.open("rb") as source, ExitStack() as unless_whole:
        plain = unless_whole.enter_context(TemporaryFile(dir=settings.NEXUS_DATA_DIR))
        try:
            with _Output(plain) as output:
                pyrage.decrypt_io(source, output, list(identities))
        except (pyrage.DecryptError, OSError) as error:
            raise ValueError(str(error)) from error
        plain.seek(0)
        unless_whole.pop_all()
        return plain
