"""The two fields of an expiry date. `expiries/fields.html` draws them."""

from typing import Any

from django import forms

from nexus_site.web.fields import DayField
from nexus_site.web.forms import Form

_NOTICES = {
    0: "On the day",
    1: "1 day",
    7: "1 week",
    14: "2 weeks",
    30: "30 days",
    60: "60 days",
    90: "90 days",
    180: "180 days",
    365: "1 year",
}


class ExpiryForm(Form):
    expires_on = DayField(label="Expires", required=False)
    notice_days = forms.TypedChoiceField(
        label="Remind me ahead", coerce=int, empty_value=None, required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The API takes any number of days.
        stored, field = self.initial.get("notice_days"), self.fields["notice_days"]
        notices = ({stored: f"{stored} days"} if stored else {}) | _NOTICES
        if isinstance(field, forms.ChoiceField):
            field.choices = [*sorted(notices.items()), ("", "Never")]
