"""A space with one item of every kind in it."""

from nexus_site.features.undo.actions import undo

START = "2040-03-22T09:00:00Z"
FIELDS = {
    "events": {"startUtc": START},
    "tasks": {},
    "reminders": {"triggerUtc": START},
    "notes": {},
    "projects": {},
}


def new(api, path, title, **fields):
    return api.ok("POST", path, {"title": title, **FIELDS.get(path, {}), **fields})["id"]


def furnish(api, space_id):
    """The address of each item, by its title."""
    ids = {path: new(api, path, f"Own {path}", spaceId=space_id) for path in FIELDS}
    step = new(api, "tasks", "Project step", projectId=ids["projects"])
    return {f"Own {path}": f"{path}/{id_}" for path, id_ in ids.items()} | {
        "Project step": f"tasks/{step}"
    }


def titles(api, address):
    return sorted(item["title"] for item in api.ok("GET", address)["items"])


def inside(api, space_id):
    return sorted(title for path in FIELDS for title in titles(api, f"{path}?spaceId={space_id}"))


def undo_last(viewer, api):
    viewer.refresh()
    undo(viewer, api.ok("GET", f"changes?since={viewer.revision.number - 1}")["items"][0]["undoId"])
