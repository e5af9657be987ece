"""How far from its event an item is, as a number, a unit and a side."""

from typing import Any

from django import forms

from nexus_site.core.preferences import MINUTES_A_DAY
from nexus_site.core.reference import MAX_OFFSET_MINUTES
from nexus_site.features.anchors.offsets import UNITS, in_largest_unit
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.reads.anchors import anchorable_kinds
from nexus_site.web.fields import Segmented
from nexus_site.web.forms import Form


class OffsetForm(Form):
    amount = forms.IntegerField(label="How long", min_value=0, max_value=MAX_OFFSET_MINUTES)
    unit = forms.ChoiceField(choices=[(unit, f"{unit}s") for unit in reversed(UNITS)])
    side = forms.ChoiceField(
        label="Before or after", choices=[("before", "before"), ("after", "after")]
    )

    @staticmethod
    def showing(minutes: int = -MINUTES_A_DAY) -> dict[str, Any]:
        amount, unit = in_largest_unit(minutes)
        return {"amount": amount, "unit": unit, "side": "after" if minutes > 0 else "before"}

    def clean(self) -> None:
        if not self.errors and abs(self.minutes) > MAX_OFFSET_MINUTES:
            self.add_error("amount", "Use ten years at most.")

    @property
    def minutes(self) -> int:
        size: int = self.cleaned_data["amount"] * UNITS[self.cleaned_data["unit"]]
        return -size if self.cleaned_data["side"] == "before" else size


class AnchoredItemForm(OffsetForm):
    kind = forms.ChoiceField(
        choices=lambda: [(kind.type, kind.label) for kind in anchorable_kinds()], widget=Segmented
    )
    title = forms.CharField(
        required=False,
        max_length=MAX_TITLE_LENGTH,
        widget=forms.TextInput({"id": "anchor-title", "autocomplete": "off", "autofocus": True}),
    )
