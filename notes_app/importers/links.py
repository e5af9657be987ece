"""Links from a text to other records, which are written before those records have ids."""

import re
from pathlib import PurePosixPath

from nexus_site.core.linkable import Mention
from nexus_site.features.imports.records import Ids
from nexus_site.features.links.syntax import WikiLink
from nexus_site.reads.catalogue import fold_title

# `plain_text` removes the two control characters, so no text can forge a blank. A blank is as long
# as an id, which lets a text be measured before it is filled in.
_BLANK = re.compile("\x0e([0-9]{26})\x0f")
_UNWRITABLE = re.compile(r"[\[\]|`\\\s]+")
_MAX_LABEL_LENGTH = 500
_SHOWN_AS_IMAGES = {".gif", ".jpeg", ".jpg", ".png", ".webp"}


class PendingLinks:
    def __init__(self) -> None:
        self._blanks: dict[str, int] = {}
        # The key of the note that each link means, by its title or else by its id.
        self._by_title: dict[str, str] = {}
        self._by_id: dict[str, None] = {}

    def note(
        self, title: str, key: str, shown: str = "", *, is_title_enough: bool, bar: str = "|"
    ) -> str:
        if is_title_enough and title == _label(title) and "^" not in title:
            self._by_title[fold_title(title)] = key
            return title_link(title, shown, bar)
        self._by_id[key] = None
        return _brackets(f"{_label(title)}^note:{self._blank(key)}", title, shown, bar)

    def file(self, path: PurePosixPath, key: str, shown: str = "", *, is_embedded: bool) -> str:
        label = re.sub(r"(?=\*|(?<!\w)_)", r"\\", _label(shown or path.name))
        if is_embedded and path.suffix.lower() in _SHOWN_AS_IMAGES:
            return f"![{label}](/files/{self._blank(key)}/content)"
        return f"[{label}](/files/{self._blank(key)}/)"

    def filled(self, text: str, ids: Ids) -> str:
        keys = list(self._blanks)
        return _BLANK.sub(lambda blank: ids.of(keys[int(blank[1])]) or "missing", text)

    def mentions(self, ids: Ids) -> list[Mention]:
        """These bind each link to its note, even if that comes later or shares its title."""
        titled = ((name, ids.target(key)) for name, key in self._by_title.items())
        exact = ((WikiLink("", "", it).name, it) for it in map(ids.target, self._by_id))
        return [Mention(name=name, target=target) for name, target in (*titled, *exact) if target]

    def _blank(self, key: str) -> str:
        return f"\x0e{self._blanks.setdefault(key, len(self._blanks)):026d}\x0f"


def title_link(title: str, shown: str = "", bar: str = "|") -> str:
    """A link that waits for an item of this title, unless a mention binds it."""
    return _brackets(_label(title), title, shown, bar)


def _brackets(address: str, title: str, shown: str, bar: str) -> str:
    shown = _label(shown)
    return f"[[{address}{bar}{shown}]]" if shown not in ("", title) else f"[[{address}]]"


def _label(text: str) -> str:
    return _UNWRITABLE.sub(" ", text).strip()[:_MAX_LABEL_LENGTH]
