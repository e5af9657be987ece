"""Text as it is compared: without case or accents, and cut into words."""

import re
import unicodedata
from collections.abc import Callable

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f]")
# Letters that Unicode does not take apart, and curly quotes.
_PLAIN = str.maketrans(
    dict(zip("øłđħ\u0131\u2018\u2019“”", "oldhi''\"\"", strict=True)) | {"æ": "ae", "œ": "oe"}
)
# Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"
)
# These tell C++ and C# from C. The index's tokenizer is given the same list.
SIGNS = "+#$"


class _Translation(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, code: int) -> str:
        translated = self._translate(chr(code))
        if code <= 0xFFFF:
            self[code] = translated
        return translated


def _fold(character: str) -> str:
    if character == "\0" or unicodedata.category(character) in ("Cf", "Cs"):
        return ""
    letters = unicodedata.normalize("NFKD", character).casefold()
    return _ACCENTS.sub("", letters).translate(_PLAIN)


def _space(character: str) -> str:
    category = unicodedata.category(character)
    if character in SIGNS or category in ("So", "Sc"):
        return f" {character} "
    if category[0] not in "LNM":
        return " "
    return f" {character} " if _UNSPACED.match(character) else character


_FOLDED = _Translation(_fold)
_SPACED = _Translation(lambda character: "".join(map(_space, _fold(character))))
_LENGTHS = _Translation(lambda character: chr(len(spaced(character))))


def fold_title(title: str) -> str:
    """Two titles are the same if this makes them so."""
    return " ".join(title.translate(_FOLDED).split())


def spaced(text: str) -> str:
    """Folded, with spaces between its words. Each character is translated on its own."""
    return text.translate(_SPACED)


def spaced_lengths(text: str) -> bytes:
    """How many characters `spaced` makes of each one."""
    return text.translate(_LENGTHS).encode("latin-1")
