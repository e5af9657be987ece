"""Types in the date and time boxes, which show a value in the user's own words."""

import re
from datetime import date, time

from playwright.sync_api import expect

from nexus_site.core.preferences import Preferences
from nexus_site.web.typed_dates import written

_USERS = [Preferences(), Preferences(date_order="MDY", uses_24_hours=False)]


def fill_date(box, text):
    """Types an ISO value or words, and leaves the box, which closes what it had opened."""
    expect(box).to_have_attribute("role", "combobox")
    box.fill(text)
    box.blur()


def expect_date(box, iso):
    value = (time if ":" in iso else date).fromisoformat(iso)
    shown = "|".join(re.escape(written(value, each)) for each in _USERS)
    expect(box).to_have_value(re.compile(f"^({shown})$"))
