"""Every route, tried on a shared space as owner, editor, viewer, invited, former and stranger."""

import re
from functools import cache
from types import SimpleNamespace

import pytest

from nexus_site.core.actor import Role
from nexus_site.core.keys import space_partition
from nexus_site.core.reference import Target
from nexus_site.core.space import Fact
from nexus_site.core.viewer import Viewer
from nexus_site.features.files.actions import add_file
from nexus_site.lib.moments import format_moment
from nexus_site.store import Query
from tests.access import list_routes, mail_routes
from tests.access.owned import SECRET, fill, path_of
from tests.access.requests import answers, is_api
from tests.access.routes import ADMIN, FOR_THE_INVITED, OWN_ITEMS, OWN_LISTS
from tests.support.app import Api
from tests.support.files import picture
from tests.support.sharing import give_role, shared_space
from tests.support.users import new_viewer, signed_in

SHARED = "Words for members"
# The rest name what is always one person's own, which test_access.py covers.
SHARED_PARAMETERS = {
    *mail_routes.SHARED_PARAMETERS,
    "list_id",
    *("space_id", "calendar_id", "event_id", "task_id", "project_id", "note_id", "file_id"),
    *("entity_id", "item_id", "movable_id", "trash_id", "comment_id", "shared_id", "address"),
}
SHARED_ITEMS = [
    route for route in OWN_ITEMS if SHARED_PARAMETERS & set(re.findall(r"(\w+)>", route))
]


# The methods that an editor is refused.
FOR_OWNERS = {
    "comments/<slug:comment_id>/delete/": "POST",
    "api/v1/users/<userId>/comments/<comment_id>": "DELETE",
    "api/v1/users/<userId>/spaces/<space_id>": "DELETE",
    "spaces/<slug:space_id>/members/": "POST",
    "spaces/<slug:space_id>/members/<slug:member_id>/role/": "POST",
    "spaces/<slug:space_id>/members/<slug:member_id>/remove/": "POST",
    "spaces/<slug:space_id>/invite-links/new/": "POST",
    "spaces/<slug:space_id>/invite-links/revoke/": "POST",
    "spaces/<slug:space_id>/stop-sharing/": "GET POST",
    "api/v1/users/<userId>/spaces/<space_id>/members": "POST",
    "api/v1/users/<userId>/spaces/<space_id>/members/<member_id>": "DELETE PATCH",
    "spaces/<slug:space_id>/delete/": "GET POST",
    "api/v1/users/<userId>/calendars/<calendar_id>": "DELETE",
    "api/v1/users/<userId>/calendars/<calendar_id>/publication": "DELETE GET POST",
    "api/v1/users/<userId>/calendars/<calendar_id>/publication/busy": "DELETE GET POST",
    "calendars/<slug:calendar_id>/publish/": "GET POST",
    "calendars/<slug:calendar_id>/publish/busy/": "GET POST",
    "calendars/<slug:calendar_id>/revoke/": "POST",
    "calendars/<slug:calendar_id>/revoke/busy/": "POST",
    "calendars/<slug:calendar_id>/delete/": "GET POST",
    "trash/<slug:trash_id>/delete/": "GET POST",
    "api/v1/users/<userId>/trash/<trash_id>": "DELETE",
}
# Those that even an owner is refused.
FOR_AUTHORS = {
    "comments/<slug:comment_id>/edit/": "GET POST",
    "api/v1/users/<userId>/comments/<comment_id>": "PATCH",
}
LEAVING = ["spaces/<slug:space_id>/leave/", *FOR_THE_INVITED]


def fill_shared(viewer, space_id):
    """As `fill`, in a shared space."""
    api, now = Api(viewer), format_moment(viewer.now)
    texts = dict.fromkeys(["title", "name"], SHARED)
    texts |= dict.fromkeys(["body", "description"], f"- [ ] {SHARED}")

    def create(path, **fields):
        return api.ok("POST", path, texts | {"spaceId": space_id} | fields)["id"]

    api.ok("PATCH", f"spaces/{space_id}", {"facts": [{"label": SHARED}]})
    calendar_id, project_id, note_id = create("calendars"), create("projects"), create("notes")
    task_id = create("tasks", dueUtc=now, projectId=project_id)
    api.ok("PATCH", f"notes/{note_id}", {"body": SHARED})
    revision = viewer.refreshed().within(space_id).revision.number
    api.ok("DELETE", f"notes/{create('notes')}")
    note = Target(type="NOTE", id=note_id)
    return {
        **list_routes.fill(viewer, SHARED, space_id),
        **mail_routes.fill(viewer, api, SHARED, space_id),
        "space_id": space_id,
        "calendar_id": calendar_id,
        "event_id": create("events", calendarId=calendar_id, startUtc=now, rrule="FREQ=DAILY"),
        **dict.fromkeys(["project_id", "shared_id"], project_id),
        **dict.fromkeys(["task_id", "movable_id"], task_id),
        **dict.fromkeys(["note_id", "entity_id", "item_id"], note_id),
        "file_id": add_file(viewer.refreshed(), picture(), SHARED, attached_to=[note]).id,
        "comment_id": create("comments", about={"type": "NOTE", "id": note_id}),
        "trash_id": api.ok("GET", "trash")["items"][0]["id"],
        "fact_key": Fact(label=SHARED).key,
        "address": f"tasks/{task_id}/",
        "revision": revision,
        "recurrence_id": now,
        "day": viewer.today,
        "kind": "task",
        "type_name": "note",
        "item_type": "NOTE",
        "shared_type": "PROJECT",
        "emoji": "👍",
        "topic": "mention",
        "userId": "me",
    }


@cache
def _clients(user_id):
    viewer = Viewer.load(user_id)
    return signed_in(viewer), Api(viewer).client


def client_of(viewer, route):
    """The same one throughout, so that what the server has cached for it is tried too."""
    return _clients(viewer.user_id)[is_api(route)]


@pytest.fixture
def space(viewer, table):
    people = {name: new_viewer(name) for name in ("editor", "reader", "former")}
    people |= {"invited": new_viewer("invited"), "stranger": new_viewer("stranger", is_admin=True)}
    space = SimpleNamespace(owner=viewer, **people)
    space.id = shared_space(viewer, editors=[space.editor, space.former], viewers=[space.reader])
    space.values = fill_shared(viewer, space.id) | {"member_id": space.former.user_id}
    space.stored = lambda: list(table.query_all(Query(space_partition(space.id))))
    return space


def replies(who, route, space):
    for response in answers(client_of(who, route), route, space.values):
        assert response.status_code < 500, route
        yield response


def shown(response):
    return response.getvalue().decode(errors="replace") + str(response.headers)


@pytest.mark.parametrize("name", ["invited", "former", "stranger"])
def test_an_outsider_gets_nothing(space, name):
    outsider = getattr(space, name)
    invitation = {"username": "invited", "role": "OWNER"}
    Api(space.owner).ok("POST", f"spaces/{space.id}/members", invitation)
    if name == "former":
        # Whatever can be cached for them is, while they are still a member.
        for route in SHARED_ITEMS + OWN_LISTS:
            client_of(outsider, route).get(path_of(route, space.values))
    give_role(space.owner, space.id, space.former, None)
    before = space.stored()

    for route in SHARED_ITEMS:
        if name != "invited" or route not in FOR_THE_INVITED:
            assert {it.status_code for it in replies(outsider, route, space)} == {404}, route
    for route in OWN_LISTS + [route for route in ADMIN if "<" not in route]:
        assert not any(SHARED in shown(it) for it in replies(outsider, route, space)), route

    assert space.stored() == before


def test_a_viewer_sees_everything_and_changes_nothing(space):
    before, showing = space.stored(), set()

    for route in SHARED_ITEMS + OWN_LISTS:
        if route in LEAVING:
            continue
        responses = list(replies(space.reader, route, space))
        assert route in OWN_LISTS or responses[0].status_code != 404, route
        showing |= {route for it in responses if SHARED in shown(it)}
        assert space.stored() == before, route

    pages = {"", "calendar/month/", "tasks/", "notes/", "files/", "spaces/", "trash/"}
    lists = {"agenda", "events", "calendars", "tasks", "projects", "notes", "files", "trash"}
    assert showing >= pages | {f"api/v1/users/<userId>/{name}" for name in lists}


@pytest.mark.parametrize("role", [Role.OWNER, Role.EDITOR])
@pytest.mark.parametrize("route", [it for it in SHARED_ITEMS if "/invitation/" not in it])
def test_a_member_is_refused_only_what_is_for_owners(space, route, role):
    give_role(space.owner, space.id, space.editor, role)

    responses = list(replies(space.editor, route, space))

    refused = {it.request["REQUEST_METHOD"] for it in responses if it.status_code == 403}
    assert responses[0].status_code != 404
    for_owners = FOR_OWNERS.get(route, "") if role is Role.EDITOR else ""
    assert refused == {*for_owners.split(), *FOR_AUTHORS.get(route, "").split()}


def test_no_member_reaches_what_is_the_owners_alone(space, table):
    own = fill(space.owner)
    before = list(table.query_all(Query(space.owner.partition.key)))

    for route in OWN_ITEMS:
        responses = answers(client_of(space.editor, route), route, own)
        assert {response.status_code for response in responses} == {404}, route
    for route in OWN_LISTS:
        assert not any(SECRET in shown(it) for it in replies(space.editor, route, space)), route

    assert list(table.query_all(Query(space.owner.partition.key))) == before
