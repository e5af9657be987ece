"""Does what the note editor's script does, for tests that need no browser."""

import re
from html import unescape

from nexus_site.core.entity import new_id


class OpenEditor:
    def __init__(self, client, user_id, url):
        page = client.get(url, headers={"HX-Request": "true", "HX-Target": "panel"}).text
        form = page[page.index('class="form note-form"') :]

        def part(pattern):
            return unescape(found[1]) if (found := re.search(pattern, form, re.DOTALL)) else ""

        self.client, self.body = client, part(r"<textarea[^>]*>\n?(.*?)</textarea>")
        self.title = part(r'name="title" value="([^"]*)"')
        self.fields = {
            "user": user_id,
            "id": new_id(),
            "is_new": "true",
            "base": part(r'data-base="([^"]*)"'),
            "occasion": part(r'data-occasion="([^"]*)"'),
            "color": part(r'name="color" value="(\w+)"[^>]* checked'),
            "title": self.title,
            "was_body": self.body,
        }

    def save(self, body=None):
        """By default with a word more."""
        sent = self.fields | {"body": f"{self.body}Minutes" if body is None else body}
        return self.client.post("/notes/autosave/", sent).json()
