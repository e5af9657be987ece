from tests.support.app import on_both_back_ends


def titles(api, query=""):
    return [note["title"] for note in api.ok("GET", f"notes?{query}")["items"]]


@on_both_back_ends
def test_a_note_from_creation_to_deletion(api):
    fields = {"title": "Plan", "body": "# Steps", "color": "amber", "tags": ["a", "b"]}
    path = f"notes/{api.ok('POST', 'notes', fields)['id']}"
    assert api.ok("GET", path).items() >= fields.items()

    archived = api.ok("PATCH", path, {"status": "ARCHIVED", "tags": []})
    assert (archived["version"], archived["body"], archived["tags"]) == (2, "# Steps", [])
    assert (titles(api), titles(api, "includeArchived=true")) == ([], ["Plan"])

    assert api.send("DELETE", path).status_code == 204
    assert api.send("GET", path).status_code == 404
    assert titles(api, "includeArchived=true") == []


def test_pinned_notes_come_first_and_filters_combine(api):
    api.ok("POST", "notes", {"title": "Pinned", "isPinned": True, "color": "red", "tags": ["x"]})
    api.ok("POST", "notes", {"title": "Plain", "color": "blue", "tags": ["x"]})

    assert titles(api, "tag=x") == ["Pinned", "Plain"]
    assert titles(api, "tag=x&color=blue") == ["Plain"]
