"""How the routes of lists are asked, and what they name."""

from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import count

from lists_app.evenings.screening import screenings
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import format_moment

_ITEM = "lists/<slug:list_id>/items/<slug:list_item_id>/"
_days = count()
NOT_TIMED = dict.fromkeys(
    [
        "GET lists/<slug:list_id>/posters/<slug:seal>/<str:name>",
        "POST lists/<slug:list_id>/add-suggested/",
        "POST lists/<slug:list_id>/fill-in/",
    ],
    "It needs TMDB",
)


def _free_time():
    """Far beyond the account's events, and on a day of its own."""
    return datetime(2090, 1, 1, 2, tzinfo=UTC) + timedelta(days=next(_days))


class ListSubjects:
    @cached_property
    def list_id(self):
        return self.make("lists", spaceId=self.space_id)

    @cached_property
    def public_list_id(self):
        return self.make("lists", spaceId=self.space_id, visibility="PUBLIC")

    seal = name = "unused"

    @cached_property
    def list_item_id(self):
        return self.make(f"lists/{self.list_id}/items", kind="SHOW", seasons=[8])

    @cached_property
    def screening_id(self):
        evenings = f"lists/{self.list_id}/items/{self.list_item_id}/evenings"
        event_id = self.make(evenings, startUtc=format_moment(_free_time()))
        planned = screenings.every(Viewer.load(self.standing.user_id))
        return next(each.id for each in planned if each.event_id == event_id)


def asks(ask):
    def fields(**values):
        return ask(body=lambda subjects: values)

    whole = {"layout": "ROWS", "visibility": "PRIVATE"}
    public = ask(ids=lambda subjects: {"list_id": subjects.public_list_id})
    return {
        "GET lists/<slug:list_id>/feed.atom": public,
        "GET lists/<slug:list_id>/card.png": public,
        "POST lists/<slug:list_id>/like/": public._replace(body=lambda subjects: {"is_on": 1}),
        "POST lists/new/": fields(**whole),
        "POST lists/<slug:list_id>/edit/": fields(**whole),
        "POST lists/<slug:list_id>/layout/": fields(layout="ROWS"),
        f"POST {_ITEM}edit/": fields(kind="SHOW", minutes=50),
        f"POST {_ITEM}move/": fields(position=2),
        f"POST {_ITEM}watched/": fields(is_done=1),
        f"POST {_ITEM}rating/": fields(rating=4),
        f"POST {_ITEM}episode/": fields(season=1, number=1, is_watched=1),
        f"POST {_ITEM}evening/": ask(body=lambda s: {"start": int(_free_time().timestamp())}),
        "POST api/v1/users/<userId>/lists/<list_id>/items/<list_item_id>/evenings": ask(
            body=lambda s: {"startUtc": format_moment(_free_time())}
        ),
    }
