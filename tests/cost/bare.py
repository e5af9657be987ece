"""The day with nothing but its creates and its pages, and the reminders firing."""

from dataclasses import replace

from tests.cost.day import Day
from tests.cost.tab import PAGES, Tab


class BareTab(Tab):
    """Runs no script: no poll, refresh, prefetch or offline copy. Forms and panels are free."""

    def load(self, term, name, url):
        super().load(PAGES, name, url)

    def get(self, term, name, url, target=None, **headers):
        if target == "panel":
            return self.client.get(url, headers={"HX-Request": "true", "HX-Target": target})
        return super().get(term, name, url, target, **headers)

    def step_to_next_week(self):
        self.visit("Week", self.next_week_url())

    def _nothing(self, **options):
        pass

    poll = refresh = _renew = _nothing


class BareDay(Day):
    def __init__(self, tab, viewer, inputs):
        super().__init__(tab, viewer, replace(inputs, alarms=0, completions=0, api_calls=0))

    def save_times(self):
        return [self.inputs.typing_seconds]
