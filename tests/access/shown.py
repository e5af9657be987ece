"""What one user shows to another, for the routes in `AMONG_USERS`."""

from nexus_site.accounts import users
from nexus_site.accounts.preferences import change_preferences
from nexus_site.features.files.actions import add_file
from tests.access import list_routes, stake_routes
from tests.access.routes import AMONG_USERS, OWN_ITEMS, OWN_LISTS
from tests.support.app import Api
from tests.support.files import picture
from tests.support.sharing import shared_space

# With those of the user's own routes that also lead to what others show.
ROUTES = [
    *AMONG_USERS,
    *(it for it in OWN_ITEMS if it.startswith(("lists/<", "habits/<", "habits/challenges/"))),
    *(it for it in OWN_LISTS if it.startswith(("discover/", "habits/"))),
]


def fill_shown(owner, reader, text="Shown words"):
    """Returns a value for each parameter of these routes."""
    api, space_id = Api(owner), shared_space(owner, text, editors=[reader])
    change_preferences(owner.refreshed(), bio=text)
    values = list_routes.fill(owner.refreshed(), text)
    api.ok("PATCH", f"lists/{values['list_id']}", {"visibility": "PUBLIC"})
    habit = {"title": text, "description": text, "visibility": "SITE", "spaceId": space_id}
    habit_id = api.ok("POST", "habits", habit)["id"]
    api.ok("PUT", f"habits/{habit_id}/checkins/{owner.today}", {"note": text})
    file = add_file(owner.refreshed(), picture(), text)
    for about in ({"type": "LIST", "id": values["list_id"]}, {"type": "HABIT", "id": habit_id}):
        comment = api.ok("POST", "comments", {"about": about, "body": f"{text} {file.markdown}"})
    return (values | stake_routes.fill(owner.refreshed(), api, habit_id)) | {
        "username": users.get(owner.user_id).name,
        "space_id": space_id,
        "habit_id": habit_id,
        "day": owner.today,
        "shown_type": "HABIT",
        "shown_id": habit_id,
        "mark": "follow",
        "comment_id": comment["id"],
        "file_id": file.id,
    }
