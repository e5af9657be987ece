from nexus_site.features.undo.actions import undo
from tests.support.app import Api


class OneList:
    """A list, through one user's API."""

    def __init__(self, viewer, *titles, id_=None, **fields):
        self.api = Api(viewer)
        self.id = id_ or self.api.ok("POST", "lists", {"title": "Films", **fields})["id"]
        self.path, self.url = f"lists/{self.id}", f"/lists/{self.id}/"
        self.ids = {title: self.add(title)["id"] for title in titles}

    def seen_by(self, viewer):
        other = OneList(viewer, id_=self.id)
        other.ids = self.ids
        return other

    def add(self, title, **fields):
        item = self.api.ok("POST", f"{self.path}/items", {"title": title, **fields})
        vars(self).setdefault("ids", {})[title] = item["id"]
        return item

    def item_path(self, title):
        return f"{self.path}/items/{self.ids[title]}"

    def item_url(self, title):
        return f"/{self.item_path(title)}/"

    def get(self, title):
        return self.api.ok("GET", self.item_path(title))

    def edit(self, title, /, **fields):
        return self.api.ok("PATCH", self.item_path(title), fields)

    def move(self, title, after):
        return self.edit(title, afterId=after and self.ids[after])

    def items(self):
        return self.api.ok("GET", f"{self.path}/items?limit=1000")["items"]

    def titles(self):
        return [item["title"] for item in self.items()]

    def count(self):
        return self.api.ok("GET", self.path)["itemCount"]

    def undo(self, viewer):
        viewer.refresh()
        undo(viewer, viewer.revision.number)
