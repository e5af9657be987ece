"""Names in the zip that every system can unpack, and that differ even where case does not count."""

import re
import unicodedata
from collections import Counter

from nexus_site.lib.fields import plain_text

_MAX_STEM_BYTES = 120
# What Windows forbids, what breaks a link, and marks that reverse the text after them.
_UNSAFE = re.compile(r'[<>:"/\\|?*#^\[\]\s\x80-\x9f\u202a-\u202e\u2066-\u2069]+')
# Windows' devices, and files that systems leave behind, which readers of zips pass over.
_RESERVED = re.compile(
    r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?"
    r"|thumbs\.db|desktop\.ini|__macosx",
    re.IGNORECASE,
)
_EXTENSION = re.compile(r"(.*?)(\.[0-9A-Za-z]{1,16})?", re.DOTALL)


class ZipPaths:
    def __init__(self) -> None:
        self._by_id: dict[str, str] = {}
        self._taken: set[str] = set()
        self._tries: Counter[str] = Counter()

    def give(self, item_id: str, folder: str, name: str) -> str:
        """The item's path. Asking again gives the same one."""
        if item_id not in self._by_id:
            self._by_id[item_id] = self._free(folder, *_safe(name))
        return self._by_id[item_id]

    def of(self, item_id: str) -> str | None:
        return self._by_id.get(item_id)

    def _free(self, folder: str, stem: str, extension: str) -> str:
        path = f"{folder}/{stem}{extension}"
        wanted = path.casefold()
        while path.casefold() in self._taken:
            self._tries[wanted] += 1
            path = f"{folder}/{stem} {self._tries[wanted] + 1}{extension}"
        self._taken.add(path.casefold())
        return path


def _safe(name: str) -> tuple[str, str]:
    parts = _EXTENSION.fullmatch(unicodedata.normalize("NFC", plain_text(name)))
    assert parts is not None
    stem, extension = _UNSAFE.sub(" ", parts[1]).strip(". "), parts[2] or ""
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore").rstrip(". ") or "Untitled"
    return f"_{stem}" if _RESERVED.fullmatch(stem + extension) else stem, extension
