"""Posters from TMDB. The server fetches them, so no reader's browser ever talks to TMDB.

Each host keeps them in a disposable folder. TMDB's terms allow that for six months.
"""

import re
import tempfile
import time
from contextlib import suppress
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from threading import BoundedSemaphore, Lock

from cachetools import TTLCache, cached
from django.conf import settings

from lists_app.tmdb import client
from lists_app.tmdb.answers import TmdbConfiguration
from nexus_site.lib.errors import NotFound
from nexus_site.lib.outbound import Client, OutboundError

# TMDB's name for a picture, which is its `poster_path` without the slash.
PICTURE_NAME = re.compile(r"[0-9A-Za-z_-]{1,64}\.(?:jpg|jpeg|png|webp)")
KEPT_SECONDS = 90 * 24 * 3600
# About 400 MB.
MOST_KEPT = 10_000
_SIZE = 342, 513
_MOST_PIXELS = 4_000_000
_DAY = 24 * 3600

# A page of new posters must leave the process turns for its other requests.
_downloads = BoundedSemaphore(2)
_failures: TTLCache[str, bool] = TTLCache(2000, 60)
_lock = Lock()


def picture(name: str) -> bytes:
    """A JPEG that Nexus has encoded itself. Raises `NotFound` if there is none to be had now."""
    if not (client.is_on() and PICTURE_NAME.fullmatch(name)):
        raise NotFound
    _sweep(_folder())
    if content := kept_picture(name):
        return content
    try:
        content = _as_jpeg(_download(name))
    except OutboundError:
        with _lock:
            _failures[name] = True
        raise NotFound from None
    with tempfile.NamedTemporaryFile(dir=_folder(), delete=False) as draft:
        draft.write(content)
    Path(draft.name).replace(_folder() / name)
    return content


def kept_picture(name: str) -> bytes | None:
    with suppress(FileNotFoundError):
        path = _folder() / name
        if PICTURE_NAME.fullmatch(name) and time.time() - path.stat().st_mtime < KEPT_SECONDS:
            return path.read_bytes()
    return None


def _folder() -> Path:
    return Path(settings.NEXUS_DATA_DIR) / "posters"


def _download(name: str) -> bytes:
    with _lock:
        has_failed = name in _failures
    if has_failed or not _downloads.acquire(timeout=1):
        raise NotFound
    try:
        url = _address_of_pictures(settings.NEXUS_TMDB_URL) + name
        reply = Client(seconds=4, max_bytes=2 * 2**20).get(url)
    finally:
        _downloads.release()
    if reply.status != HTTPStatus.OK:
        raise OutboundError(f"TMDB answered with status {reply.status}.")
    return reply.body


@cached(TTLCache(4, _DAY), lock=Lock())
def _address_of_pictures(api_url: str) -> str:
    """TMDB says where its pictures are, and in which widths."""
    found = client.ask("configuration", TmdbConfiguration)
    widths = [int(size[1:]) for size in found.poster_sizes if re.fullmatch("w[0-9]{1,4}", size)]
    width = min((each for each in widths if each >= _SIZE[0]), default=None)
    return f"{found.pictures_url}{f'w{width}' if width else 'original'}/"


def _as_jpeg(content: bytes) -> bytes:
    from PIL import Image

    try:
        with Image.open(BytesIO(content), formats=("JPEG", "PNG", "WEBP")) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise ValueError("It is too large.")
            image.thumbnail(_SIZE)
            image.convert("RGB").save(encoded := BytesIO(), "JPEG", quality=85)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise OutboundError("TMDB sent something that is no poster.") from None
    return encoded.getvalue()


@cached(TTLCache(4, 3600), lock=Lock())
def _sweep(folder: Path) -> bool:
    """Once an hour, removes those that are too old or too many."""
    folder.mkdir(mode=0o700, exist_ok=True)
    with suppress(FileNotFoundError):
        ages = sorted((time.time() - path.stat().st_mtime, path) for path in folder.iterdir())
        for number, (age, path) in enumerate(ages):
            if age >= KEPT_SECONDS or number >= MOST_KEPT:
                path.unlink(missing_ok=True)
    return True
