"""A title's poster: the picture from TMDB, over one that is drawn from its words."""

import unicodedata
import zlib
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape

# As in poster.css, where a palette is the hues of the sky and of its light.
PALETTES = (
    *((8, 34), (28, 46), (44, 52), (96, 58), (152, 70), (178, 40)),
    *((200, 176), (222, 28), (256, 338), (292, 14), (334, 22)),
)
MOTIFS = ("sun", "moon", "rings", "beam", "peaks", "waves", "blinds", "door")
_MOST_CHARACTERS = 90
# The widest word and the whole width, in narrow letters, that each size of type has room for.
_SIZES = (("large", 7, 16), ("medium", 10, 32), ("small", 14, 60))


class Design(NamedTuple):
    palette: int
    motif: str
    size: str


def design_of(title: str, year: int | None = None) -> Design:
    """The same for a title wherever it is shown, and mostly another for its remake."""
    seed = zlib.crc32(f"{title.casefold()} {year or ''}".encode(errors="replace"))
    rest, palette = divmod(seed, len(PALETTES))
    return Design(palette, MOTIFS[rest % len(MOTIFS)], _size_for(title[:_MOST_CHARACTERS]))


@lru_cache(maxsize=2048)
def poster(title: str, year: int | None = None, picture_url: str = "") -> Markup:
    """It is decoration, so put the title beside it or on the link around it.

    The drawing shows until the picture has loaded, and stays if it never does.
    """
    design = design_of(title, year)
    picture = f'<img src="{escape(picture_url)}" alt="" loading="lazy">' if picture_url else ""
    # The words are attributes, so that they are neither found nor copied twice.
    return Markup(
        f'<span class="poster" aria-hidden="true" data-palette="{design.palette}" '
        f'data-motif="{design.motif}" data-size="{design.size}"><span '
        f'data-title="{escape(title[:_MOST_CHARACTERS])}" data-year="{year or ""}"></span>'
        f"{picture}</span>"
    )


def _size_for(title: str) -> str:
    # A line can break after any wide character, so only the others make up words.
    narrow = "".join(" " if _is_wide(character) else character for character in title)
    longest = max(map(len, narrow.split()), default=0)
    width = len(title) + sum(map(_is_wide, title))
    return next((name for name, word, all_ in _SIZES if longest <= word and width <= all_), "tiny")


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"
