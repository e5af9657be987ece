"""The routes of the Lists app, and a list for others to try to reach."""

from lists_app.evenings.screening import save_screening
from lists_app.films import Film
from tests.support.app import Api

_API = "api/v1/users/<userId>/lists"
_LIST = "lists/<slug:list_id>/"
_ITEM = f"{_LIST}items/<slug:list_item_id>/"

PUBLIC = ["robots.txt", *(_LIST + end for end in ("feed.atom", "card.png"))]
PUBLIC += [f"{_LIST}posters/<slug:seal>/<str:name>"]
AMONG_USERS = ["posters/<str:name>"]
OWN_LISTS = ["discover/", "api/v1/users/<userId>/discover/lists", "lists/", "lists/new/", _API]
OWN_ITEMS = [
    *(_LIST + end for end in ("", "details/", "edit/", "layout/", "delete/", "add/", "pick/")),
    *(_ITEM + end for end in ("", "edit/", "move/", "remove/", "watched/", "rating/", "episode/")),
    *(_LIST + end for end in ("like/", "copy/", "export.csv")),
    *(_LIST + end for end in ("suggestions/", "add-suggested/", "fill-in/")),
    *(f"{_API}/<list_id>{end}" for end in ("", "/like", "/copies", "/export.csv")),
    f"{_ITEM}evening/",
    "lists/evenings/<slug:screening_id>/",
    f"{_API}/<list_id>/items/<list_item_id>/evenings",
    f"{_API}/<list_id>/items",
    f"{_API}/<list_id>/items/<list_item_id>",
    f"{_API}/<list_id>/items/<list_item_id>/next-episode",
]


def fill(viewer, text, space_id=None):
    """Returns a value for each parameter of these routes."""
    api, texts = Api(viewer), {"title": text, "description": text, "curatorNote": text}
    list_id = api.ok("POST", "lists", texts | {"tags": [text], "spaceId": space_id})["id"]
    show = texts | {"kind": "SHOW", "genres": [text], "rating": 4}
    event = api.ok("POST", "events", {"startUtc": "2020-01-01T19:00:00Z", "spaceId": space_id})
    return {
        "screening_id": save_screening(viewer.refreshed(), event["id"], Film(title=text)).id,
        "list_id": list_id,
        "name": "poster.jpg",
        "list_item_id": api.ok("POST", f"lists/{list_id}/items", show)["id"],
    }
