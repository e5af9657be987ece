import pytest

from tests.support.users import signed_in


class Items:
    """Makes and edits items through the API, and lists the titles at either end of their links."""

    def __init__(self, api):
        self.api = api

    def note(self, title, body="", **fields):
        return self.api.ok("POST", "notes", {"title": title, "body": body, **fields})

    def weekly(self, title, **fields):
        times = {"startUtc": "2027-03-01T09:00:00Z", "endUtc": "2027-03-01T10:00:00Z"}
        return self.api.ok(
            "POST", "events", {"title": title, "rrule": "FREQ=WEEKLY"} | times | fields
        )

    def edit(self, item, **changes):
        return self.api.ok("PATCH", f"{item['type'].lower()}s/{item['id']}", changes)

    def linked(self, item):
        return self._titles(f"linked/{item['type']}/{item['id']}")

    def backlinks(self, item, query=""):
        return self._titles(f"backlinks/{item['type']}/{item['id']}?{query}")

    def _titles(self, path):
        return [each["title"] for each in self.api.ok("GET", path)["items"]]


@pytest.fixture
def items(api):
    return Items(api)


@pytest.fixture
def client(viewer):
    return signed_in(viewer)
