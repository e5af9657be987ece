"""Static files, compressed with no build step: each one when it is first asked for."""

import gzip
import re
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import patch_vary_headers
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

# Fonts and pictures are compressed already.
_TEXT = (".css", ".js", ".svg")
# Indentation, and comments that have their lines to themselves. No string of ours spans lines.
_UNREAD = re.compile(rb"(?m)^ *(?://.*|/\*\*(?:[^*]|\*(?!/))*\*/$)?")


class StaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    """WhiteNoise by itself sends only what `collectstatic` has compressed beforehand."""

    @staticmethod
    def serve(static_file: StaticFile, request: HttpRequest) -> HttpResponseBase:
        plain: HttpResponseBase = WhiteNoiseMiddleware.serve(static_file, request)
        if not request.path.endswith(_TEXT):
            return plain
        patch_vary_headers(plain, ["Accept-Encoding"])
        is_whole = request.method == "GET" and plain.status_code == HTTPStatus.OK
        if not (is_whole and "gzip" in request.headers.get("Accept-Encoding", "")):
            return plain
        with plain.file_to_stream as file:  # type: ignore[attr-defined]
            body = _compressed(file.name, plain["ETag"])
        response = HttpResponse(body, headers=plain.headers)
        response["Content-Encoding"] = "gzip"
        response["Content-Length"] = len(body)
        # A strong tag would promise the same bytes as the plain file's.
        response["ETag"] = f"W/{plain['ETag']}"
        return response


@lru_cache(maxsize=1_000)
def _compressed(path: str, etag: str) -> bytes:
    """The tag is part of the key, since a file can change under a development server."""
    content = Path(path).read_bytes()
    if Path(path).is_relative_to(Path(settings.STATICFILES_DIRS[0], "js")):
        # The line breaks stay, so that an error names its line in the source.
        content = _UNREAD.sub(lambda found: b"\n" * found[0].count(b"\n"), content)
    return gzip.compress(content, mtime=0)
