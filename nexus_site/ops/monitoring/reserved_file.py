"""A file of counts that a full disk cannot turn into a crash."""

import mmap
from pathlib import Path

from prometheus_client.mmap_dict import MmapedDict

_STEP_BYTES = 2**16
# What an entry takes besides its key: a length, padding and two numbers.
_ENTRY_BYTES = 32


class ReservedFile(MmapedDict):
    """prometheus_client maps a file with holes, and filling one on a full disk raises SIGBUS.

    This writes the room first, so that a full disk is an `OSError` and costs only new series.
    """

    def __init__(self, filename: str) -> None:
        _reserve(filename, _STEP_BYTES)
        super().__init__(filename)  # type: ignore[no-untyped-call]

    def _init_value(self, key: str) -> None:
        needed = self._used + len(key.encode()) + _ENTRY_BYTES
        if needed > self._capacity:
            _reserve(self._fname, needed + _STEP_BYTES)
            self._m = mmap.mmap(self._f.fileno(), needed + _STEP_BYTES)
            self._capacity = len(self._m)
        super()._init_value(key)  # type: ignore[no-untyped-call]


def _reserve(filename: str, size: int) -> None:
    with Path(filename).open("ab") as file:
        file.write(bytes(max(size - file.tell(), 0)))
