"""A loopback stand-in for TMDB, which answers in the shapes of its API's documentation."""

import json
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit

import pytest
from PIL import Image

from lists_app.tmdb import client, records

TOKEN = "a-token-for-tests"
TITLES = {
    ("movie", 11): {
        "title": "The Long Tide",
        "original_title": "La longue marée",
        "release_date": "1998-03-04",
        "poster_path": "/tide.jpg",
        "runtime": 131,
        "genres": [{"id": 18, "name": "Drama"}, {"id": 9648, "name": "Mystery"}],
        "imdb_id": "tt0000011",
    },
    ("movie", 12): {"title": "The Long Tide", "release_date": "2021-01-01", "runtime": 0}
    | {"poster_path": None, "imdb_id": None},
    ("tv", 11): {
        "name": "Long Nights",
        "first_air_date": "2015-09-01",
        "poster_path": "/nights.jpg",
        "episode_run_time": [],
        "last_episode_to_air": {"runtime": 48},
        "genres": [{"id": 80, "name": "Crime"}],
        "seasons": [
            {"season_number": number, "episode_count": count}
            for number, count in enumerate((3, 8, 6, 0))
        ],
        "external_ids": {"imdb_id": "tt0000022"},
    },
}


def jpeg(colour="teal", size=(342, 513)):
    Image.new("RGB", size, colour).save(content := BytesIO(), "JPEG")
    return content.getvalue()


class TmdbStandIn:
    """`refusals` are the statuses and headers of the next answers. None lets one through."""

    def __init__(self, server):
        self.server, self.requests = server, server.requests
        self.titles, self.refusals, self.page_size = dict(TITLES), [], 20
        self.pictures = {"tide.jpg": jpeg(), "nights.jpg": jpeg("navy")}
        server.pages = self

    def __getitem__(self, path):
        return self._answer

    def _answer(self, handler):
        url = urlsplit(handler.path)
        status, headers, body = 200, {}, None
        if url.path.startswith("/t/p/w342/"):
            body = self.pictures.get(url.path.rpartition("/")[2])
        elif handler.headers["Authorization"] != f"Bearer {TOKEN}":
            status = 401
        elif self.refusals and (refusal := self.refusals.pop(0)):
            status, headers = refusal
        elif found := self._json(url.path.split("/")[2:], dict(parse_qsl(url.query))):
            body = json.dumps(found).encode()
        handler.send_response(404 if status == 200 and body is None else status)
        for name, value in (headers | {"Content-Length": len(body or b"")}).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body or b"")

    def _json(self, path, query):
        rows = [{"id": id_, "media_type": sort} | it for (sort, id_), it in self.titles.items()]
        match path:
            case ["configuration"]:
                sizes = ["w92", "w342", "w500", "original"]
                return {
                    "images": {"secure_base_url": f"{self.server.url}/t/p/", "poster_sizes": sizes}
                }
            case ["search", sort]:
                rows.append({"id": 1, "media_type": "person", "name": "Ann Long"})
                rows = [row for row in rows if sort in ("multi", row["media_type"])]
                rows = [row for row in rows if query["query"].lower() in str(row).lower()]
                start = (int(query["page"]) - 1) * self.page_size
                pages = -(-len(rows) // self.page_size)
                return {"results": rows[start : start + self.page_size], "total_pages": pages}
            case ["find", imdb_id]:
                rows = [row for row in rows if imdb_id in str(row)]
                return {
                    f"{sort}_results": [row for row in rows if row["media_type"] == sort]
                    for sort in ("movie", "tv")
                }
            case [sort, id_]:
                return next(
                    (r for r in rows if (r["media_type"], r["id"]) == (sort, int(id_))), None
                )


@pytest.fixture
def tmdb(web_server, settings, tmp_path, monkeypatch):
    settings.NEXUS_TMDB_TOKEN, settings.NEXUS_TMDB_URL = TOKEN, f"{web_server.url}/3"
    settings.NEXUS_DATA_DIR = tmp_path
    monkeypatch.setattr(client, "pace", client.RequestPace())
    monkeypatch.setattr(client, "REQUESTS_A_SECOND", 10_000)
    records.suggestions_for.cache_clear()
    return TmdbStandIn(web_server)
