"""Measures images and draws their thumbnails, within a bound on memory."""

from io import BytesIO
from typing import IO

from PIL import ExifTags, Image, ImageOps

THUMBNAIL_TYPE = "image/webp"
THUMBNAIL_SIDE = 640
# As decoded. A JPEG is decoded at as little as an eighth of its width, so it can be far larger.
MAX_PIXELS = 40_000_000

# Only these of Pillow's decoders ever see a user's bytes.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "AVIF")
_ON_ITS_SIDE = {5, 6, 7, 8}


def measure(content: IO[bytes]) -> tuple[int, int] | None:
    """Width and height, from the header alone. None if it can have no thumbnail."""
    try:
        image = Image.open(content, formats=_FORMATS)
        width, height = image.size
        if not _fits_in_memory(image):
            return None
        # Asking a PNG for EXIF that is not in its header would decode all of it.
        orientation = image.getexif().get(ExifTags.Base.Orientation) if "exif" in image.info else 1
    except Exception:  # Pillow's decoders raise errors of many classes on damaged input.
        return None
    return (height, width) if orientation in _ON_ITS_SIDE else (width, height)


def draw_thumbnail(content: IO[bytes]) -> bytes | None:
    """Upright, and without the original's metadata. None if the image is damaged."""
    drawn = BytesIO()
    try:
        image: Image.Image = Image.open(content, formats=_FORMATS)
        if not _fits_in_memory(image):
            return None
        if image.mode not in ("RGB", "RGBA", "L"):
            image = image.convert("RGBA")
        image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
        ImageOps.exif_transpose(image).save(drawn, "WEBP", quality=80)
    except Exception:  # As above.
        return None
    return drawn.getvalue()


def _fits_in_memory(image: Image.Image) -> bool:
    whole = image.width * image.height
    image.draft(None, (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    # At any scale, decoding a progressive JPEG holds data for every pixel.
    return (whole if image.info.get("progressive") else image.width * image.height) <= MAX_PIXELS
