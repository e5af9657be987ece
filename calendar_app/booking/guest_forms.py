"""What a guest types to book, or to cancel."""

from django import forms
from django.http import QueryDict

from calendar_app.booking.booking import MAX_ANSWER_LENGTH
from calendar_app.booking.page import BookingPage
from nexus_site.web.forms import Form


def _text(label: str, *, required: bool = False) -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "dir": "auto", "maxlength": MAX_ANSWER_LENGTH})
    label = label if required else f"{label} (optional)"
    return forms.CharField(label=label, required=required, widget=widget)


class GuestForm(Form):
    """The first field that was refused takes the focus."""

    name = forms.CharField(
        label="Your name", widget=forms.TextInput({"autocomplete": "name", "dir": "auto"})
    )
    email = forms.CharField(
        label="E-mail address", widget=forms.EmailInput({"autocomplete": "email"})
    )

    def focus_on_fault(self) -> None:
        if name := next((name for name in self.fields if name in self.errors), None):
            self.fields[name].widget.attrs["autofocus"] = True


class GuestBookingForm(GuestForm):
    def __init__(self, data: QueryDict | None, page: BookingPage) -> None:
        super().__init__(data)
        self._answer_names = [f"answer_{number}" for number in range(len(page.questions))]
        for name, question in zip(self._answer_names, page.questions, strict=True):
            self.fields[name] = _text(question.label, required=question.is_required)
        self.fields["note"] = _text("Anything else to know?")

    @property
    def answers(self) -> list[str]:
        return [self.cleaned_data[name] for name in self._answer_names]


class GuestCancelForm(Form):
    reason = _text("A word for your host")
