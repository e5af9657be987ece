"""The two fields of an expiry date. `expiries/fields.html` draws them."""

from typing import Any

from django import forms

from nexus_site.web.fields import DayField
from nexus_site.web.forms import Form

_NOTICES = {
    0: "On the day",
    1: "1 day before",
    7: "1 week before",
    14: "2 weeks before",
    30: "30 days before",
    60: "60 days before",
    90: "90 days before",
    180: "180 days before",
    365: "1 year before",
}


class ExpiryForm(Form):
    expires_on = DayField(label="Expires", required=False)
    notice_days = forms.TypedChoiceField(
        label="Remind me", coerce=int, empty_value=None, required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The API takes any number of days.
        stored, field = self.initial.get("notice_days"), self.fields["notice_days"]
        notices = ({stored: f"{stored} days before"} if stored else {}) | _NOTICES
        if isinstance(field, forms.ChoiceField):
            field.choices = [*sorted(notices.items()), ("", "Never")]
