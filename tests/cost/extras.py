"""What the totals leave out: a phone that syncs, and edits. Each is added to the whole day."""

from datetime import timedelta
from itertools import count

from bs4 import BeautifulSoup

from calendar_app.repositories import events
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import utc_now
from tests.cost.day import Day
from tests.support.dav import Dav

PHONE, EDITS = "A syncing phone", "Edits"


class PhoneDay(Day):
    """The phone lists the sync tokens, and fetches what changed in any collection that has."""

    def __init__(self, tab, viewer, inputs):
        super().__init__(tab, viewer, inputs)
        self._dav, self._tokens = Dav(viewer), {}
        if inputs.phone_syncs:
            tab.repeat(self.sync, timedelta(days=1) / inputs.phone_syncs)

    def sync(self):
        dav, meter = self._dav, self.tab.meter
        with meter.request(PHONE, "List the collections"):
            collections = dav.propfind("", "D:sync-token", depth=1).answers
        for collection in collections:
            href, token = collection.href, collection.text("D:sync-token")
            if token and token != self._tokens.get(href):
                with meter.request(PHONE, "List the changes"):
                    changes = dav.sync(href, self._tokens.get(href, ""))
                self._tokens[href] = changes.token
                if changed := [each.href for each in changes.answers if each.status == 200]:
                    with meter.request(PHONE, "Fetch the changes"):
                        dav.multiget(href, *changed)


class EditingDay(Day):
    def __init__(self, tab, viewer, inputs):
        super().__init__(tab, viewer, inputs)
        self._edit_numbers = count()

    def counted_steps(self):
        return [*super().counted_steps(), (self.edit_event, self.inputs.edits)]

    def edit_event(self):
        """One of those to come, opened from the page that is showing."""
        number, now = next(self._edit_numbers), utc_now()
        every = events.every(Viewer.load(self.user_id))
        coming = [each for each in every if not each.is_master and each.start_utc > now]
        url = f"/events/{coming[number % len(coming)].id}/"
        self.tab.open_panel("Event", url)
        fields = _as_sent(self.tab.open_panel("Form", f"{url}edit/")) | {
            "title": f"Review, take {number}"
        }
        self._save(EDITS, "Edit an event", f"{url}edit/", fields)


def _as_sent(html):
    """What a browser posts from a form that is left as it is."""
    fields = {}
    for field in BeautifulSoup(html, "html.parser").select("form [name]"):
        if field.name == "select":
            fields[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
        elif field.get("type") not in {"checkbox", "radio"} or field.has_attr("checked"):
            fields[field["name"]] = field.get("value", field.text.strip())
    return fields
