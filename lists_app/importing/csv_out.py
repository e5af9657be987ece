"""A list as a file that Letterboxd's importer reads, and that Nexus reads again."""

from collections.abc import Iterator
from datetime import UTC
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import FileResponse
from django.utils.text import slugify

from lists_app.films import Film, FilmKind
from lists_app.models import CuratedList, TitleProgress
from lists_app.progress import UNSEEN, progress_for
from lists_app.reading import every_item
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.showing import Shown
from nexus_site.features.export.tables import Row, csv_blocks

# Letterboxd takes no larger file, and wants the header in each part.
MOST_BYTES = 1_000_000


def csv_response(viewer: Viewer, found: Shown[CuratedList]) -> FileResponse:
    """The ratings are the viewer's own. Past Letterboxd's limit it is a zip of several files."""
    items = [item.as_seen(found) for item in every_item(found.there, found.item.id)]
    notes = (item.curator_note for item in items)
    rows = map(_row, range(1, len(items) + 1), items, notes, progress_for(viewer, items))
    name = slugify(found.item.title, allow_unicode=True)[:80] or "list"
    header = next(csv_blocks([_row(0, Film(title="-"), "", UNSEEN)], UTC))
    parts = list(_parts(header, list(csv_blocks(rows, UTC))[1:]))
    if len(parts) == 1:
        sort = "text/csv; charset=utf-8"
        return FileResponse(
            BytesIO(parts[0]), as_attachment=True, filename=f"{name}.csv", content_type=sort
        )
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for number, part in enumerate(parts, 1):
            archive.writestr(f"{name}-{number}.csv", part)
    content.seek(0)
    return FileResponse(content, as_attachment=True, filename=f"{name}.zip")


def _row(position: int, item: Film, note: str, progress: TitleProgress) -> Row:
    """Letterboxd has no use for the first column, so the byte order mark spoils none of its own."""
    return {
        "Position": position,
        "Title": _text(item.title),
        "Year": item.year,
        "imdbID": item.imdb_id,
        # Letterboxd would take a show's number for that of a film.
        "tmdbID": item.tmdb_id if item.kind is FilmKind.MOVIE else None,
        "LetterboxdURI": _text(item.letterboxd_uri),
        "Rating": f"{progress.rating:g}" if progress.rating else None,
        "Review": _text(note),
        "Kind": item.kind.label,
        "Runtime": item.minutes,
        "Genres": _text(", ".join(item.genres)),
        "Watched": progress.is_done,
    }


def _text(text: str) -> str:
    """To Letterboxd, a backslash at the end would escape the closing quote."""
    return f"{text} " if text.endswith("\\") else text


def _parts(header: bytes, lines: list[bytes]) -> Iterator[bytes]:
    part = bytearray(header)
    for line in lines:
        if len(part) + len(line) > MOST_BYTES:
            yield bytes(part)
            part = bytearray(header)
        part += line
    yield bytes(part)
