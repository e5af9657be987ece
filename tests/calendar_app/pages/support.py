"""Reads pages as a browser would."""

import json
from html.parser import HTMLParser

from calendar_app.repositories import events
from nexus_site.lib.moments import format_moment
from nexus_site.web.forms import as_posted

PANEL = {"HX-Request": "true", "HX-Target": "panel"}
# The second occurrence of `weekly`.
SECOND = "?occurrence=2027-03-29T07:00:00Z"


class _Elements(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.found = []
        self.feed(response.text)

    def handle_starttag(self, tag, attrs):
        self.found.append(dict(attrs))


def with_class(response, name):
    """The attributes of each element that has the class."""
    return [each for each in _Elements(response).found if name in each.get("class", "").split()]


def labels(response):
    """The tooltip of each block among the hours, in the order of the page."""
    return [block["title"] for block in with_class(response, "entry--block")]


def grid_at(client, url):
    """The layout that a day or a week is drawn from."""
    return client.get(url).context["grid"]


def opened(client, url):
    """What a browser would send for the form at this address, left alone."""
    form = client.get(url, headers=PANEL).context["form"]
    values = {field.name: as_posted(field.field, field.initial) for field in form}
    state = {"version": form.version, "opened": form.opened} if hasattr(form, "opened") else {}
    return values | state


def submit(client, url, **typed):
    return client.post(url, opened(client, url) | typed, headers=PANEL)


def only_event(viewer):
    viewer.refresh()
    (event,) = events.every(viewer)
    return event


def times(event):
    return format_moment(event.start_utc), format_moment(event.end_utc)


def triggered(response, name):
    return json.loads(response["HX-Trigger"])[name]
