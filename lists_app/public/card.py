"""The picture that chat apps and social sites show beside a link to a list."""

import re
import unicodedata
from functools import cache, lru_cache
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

from django.contrib.staticfiles import finders
from PIL import Image, ImageColor, ImageDraw, ImageFont

from lists_app.posters import PALETTES, design_of

SIZE = 1200, 630
POSTERS_SHOWN = 5
_MARGIN, _GAP, _POSTER = 64, 18, (200, 300)
# Shapes are drawn this much larger and then reduced, since Pillow does not smooth their edges.
_SMOOTHING = 2
# The font's files, each of which has only some of the characters in its range.
_SUBSETS = {
    "latin": re.compile("[\x20-\x7e\xa1-\xff\u0131\u0152\u0153\u2010-\u2027\u20ac\u2122]"),
    "latin-ext": re.compile("[\u0100-\u024f\u1e00-\u1e9f\u1ef2-\u1eff]"),
}
_NEAREST = str.maketrans("\u2010\u2011\u2012\u2015", "--\u2013\u2014")

Colour = tuple[int, ...]


class CardPoster(NamedTuple):
    title: str
    year: int | None
    picture: bytes | None


@lru_cache(maxsize=8)
def card_png(title: str, byline: str, posters: tuple[CardPoster, ...]) -> bytes:
    card = Image.new("RGB", SIZE, "#141517")
    room, top = SIZE[0] - 2 * _MARGIN, SIZE[1] - _MARGIN - _POSTER[1]
    size = 64 if len(_lines(title, 64, room, 2)) < 2 else 46
    lines = _lines(title, size, room, 2)
    foot = top - 96 if posters else SIZE[1] // 2
    for number, line in enumerate(reversed(lines)):
        _write(card, (_MARGIN, foot - number * int(size * 1.2)), line, size, 650, "#eeeeec")
    for line in _lines(byline, 28, room, 1):
        _write(card, (_MARGIN, foot + 48), line, 28, 500, "#5ad3bd")
    corners = Image.new("L", _larger(_POSTER))
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *_larger(_POSTER)), 20, fill=255)
    for number, each in enumerate(posters):
        image = Image.open(BytesIO(each.picture)).resize(_POSTER) if each.picture else _drawn(each)
        card.paste(image, (_MARGIN + number * (_POSTER[0] + _GAP), top), corners.reduce(_SMOOTHING))
    card.save(content := BytesIO(), "PNG", compress_level=3)
    return content.getvalue()


def _drawn(poster: CardPoster) -> Image.Image:
    """In the palette of the poster on the page, with the nearest of three motifs."""
    design, (width, height) = design_of(poster.title, poster.year), _larger(_POSTER)
    hue, glow_hue = PALETTES[design.palette]
    sky, ground, glow = _hsl(hue, 44, 36), _hsl(hue + 14, 46, 17), _hsl(glow_hue, 82, 74)
    image = Image.new("RGB", (width, height), sky)
    image.paste(ground, mask=Image.linear_gradient("L").resize(image.size))
    draw = ImageDraw.Draw(image, "RGBA")
    if design.motif in ("peaks", "beam", "door"):
        draw.polygon([(272, 96), (90, 350), (454, 350)], (*glow, 215))
        draw.polygon([(120, 168), (-50, 350), (290, 350)], ground)
    elif design.motif in ("rings", "moon", "blinds"):
        for radius, opacity in ((132, 40), (82, 80), (36, 255)):
            draw.circle((width / 2, 168), radius, (*glow, opacity))
    else:
        draw.circle((width / 2, 216), 112, glow)
        draw.rectangle((0, 252, width, height), ground)
    draw.rectangle((0, 350, width, height), ground)
    image = image.reduce(_SMOOTHING)
    size = {"large": 32, "medium": 25, "small": 20}.get(design.size, 16)
    for number, line in enumerate(reversed(_lines(poster.title, size, _POSTER[0] - 36, 3))):
        _write(image, (18, 254 - number * int(size * 1.16)), line, size, 650, "#ffffff")
    _write(image, (18, 281), str(poster.year or ""), 16, 500, glow)
    return image


def _larger(size: tuple[int, int]) -> tuple[int, int]:
    return size[0] * _SMOOTHING, size[1] * _SMOOTHING


def _hsl(hue: int, saturation: int, lightness: int) -> Colour:
    return ImageColor.getrgb(f"hsl({hue % 360},{saturation}%,{lightness}%)")


def _lines(text: str, size: int, room: int, most: int) -> list[str]:
    """None for a script that the font lacks. The link's own title then carries the words."""
    text = " ".join(unicodedata.normalize("NFC", text)[:200].translate(_NEAREST).split())
    if any(each.isalpha() and not _subset_of(each) for each in text):
        return []
    lines: list[str] = []
    for word in "".join(filter(_subset_of, text)).split():
        if lines and _width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    if len(lines) > most:
        lines[most - 1 :] = [f"{lines[most - 1]} {lines[most]}"]
    return [_shortened(line, size, room) for line in lines]


def _shortened(line: str, size: int, room: int) -> str:
    while len(line) > 2 and _width(line, size) > room:
        line = f"{line[:-2].rstrip()}…"
    return line


def _subset_of(character: str) -> str:
    """Empty for a character that would be drawn as a box."""
    names = (name for name, characters in _SUBSETS.items() if characters.match(character))
    return next((name for name in names if _has_glyph(name, character)), "")


@cache
def _has_glyph(subset: str, character: str) -> bool:
    font = _font(subset, 28, 500)
    return bytes(font.getmask(character)) != bytes(font.getmask("\uffff"))


def _runs(text: str, size: int, weight: int) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    return [("".join(run), _font(name, size, weight)) for name, run in groupby(text, _subset_of)]


def _width(text: str, size: int) -> float:
    return sum(font.getlength(run) for run, font in _runs(text, size, 650))


def _write(
    image: Image.Image, at: tuple[float, int], text: str, size: int, weight: int, fill: str | Colour
) -> None:
    left, baseline = at
    for run, font in _runs(text, size, weight):
        ImageDraw.Draw(image).text((left, baseline), run, fill, font, anchor="ls")
        left += font.getlength(run)


@lru_cache(maxsize=8)
def _font(subset: str, size: int, weight: int) -> ImageFont.FreeTypeFont:
    path = finders.find(f"vendor/inter-5.3.2/inter-{subset}-opsz-normal.woff2")
    font = ImageFont.truetype(str(path), size)
    font.set_variation_by_axes([min(size, 32), weight])
    return font
