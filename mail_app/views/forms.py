"""The forms of a list, of its filters and of a thread's address."""

from datetime import date, timedelta
from typing import Any

from django import forms

from mail_app.reading.interests import Attention
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import FIRST_YEAR, LAST_YEAR, Window
from nexus_site.web.fields import DayField
from nexus_site.web.forms import EditForm, Form


def _address_input(example: str, **attributes: Any) -> forms.TextInput:
    usual = {"inputmode": "url", "autocomplete": "off", "spellcheck": "false"}
    return forms.TextInput({"placeholder": example, **usual, **attributes})


class MailingListForm(Form):
    title = forms.CharField(
        label="Name", required=False, widget=forms.TextInput({"autofocus": True})
    )
    archive_url = forms.CharField(
        label="Archive",
        required=False,
        empty_value=None,
        widget=_address_input("https://lore.kernel.org/git/"),
        help_text="The address of a public-inbox archive. Leave it empty to import files.",
    )
    archive_since = DayField(
        label="Fetch from", required=False, help_text="Leave it empty for the whole archive."
    )
    archive_query = forms.CharField(
        label="Only what matches",
        required=False,
        widget=forms.TextInput({"placeholder": "dfn:drivers/net/", "spellcheck": "false"}),
        help_text="A search in the archive’s own words. Leave it empty for all mail.",
    )
    keep_days = forms.IntegerField(
        label="Days to keep mail",
        required=False,
        min_value=1,
        help_text="A discussion that has been quiet for longer is deleted, unless it is linked.",
        widget=forms.NumberInput({"placeholder": "For ever"}),
    )


class EditMailingListForm(MailingListForm, EditForm):
    pass


class ThreadAddressForm(Form):
    url = forms.CharField(
        label="A message’s address",
        widget=_address_input("https://lore.kernel.org/git/…@example.org/", autofocus=True),
        help_text="From any public-inbox archive. Its whole thread is added to this list.",
    )


class DiscussionFilterForm(Form):
    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)
    author = forms.CharField(
        required=False, max_length=300, widget=forms.TextInput({"placeholder": "Name or address"})
    )
    subsystem = forms.CharField(
        required=False,
        max_length=300,
        widget=forms.TextInput(
            {"placeholder": "Name or path", "list": "subsystem-names", "autocomplete": "off"}
        ),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name in ("since", "until"):
            self.fields[name].widget.attrs["placeholder"] = "Any day"

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "Choose a day that is not before the first.")

    def window(self, viewer: Viewer) -> Window | None:
        since, until = self.cleaned_data["since"], self.cleaned_data["until"]
        if not (since or until):
            return None
        first = since or date(FIRST_YEAR, 1, 1)
        end = min(until or date.max, date(LAST_YEAR - 1, 1, 1)) + timedelta(days=1)
        return Window(first, max((end - first).days, 1), viewer.zone)


class AttentionForm(Form):
    attention = forms.TypedChoiceField(choices=[(it, it) for it in Attention], coerce=Attention)
