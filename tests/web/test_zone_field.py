import re

import pytest
from django import forms

from nexus_site.lib.zones import zone_names
from nexus_site.web.fields import ZoneField


class ZoneForm(forms.Form):
    zone = ZoneField(blank="None")

    def __init__(self, sent, stored=None):
        super().__init__({"zone": sent})
        self.fields["zone"].widget.stored = stored


@pytest.mark.parametrize(
    ("sent", "stored", "selected"),
    [
        ("", None, ("", "None")),
        ("America/Bahia", "UTC", ("America/Bahia", "America/Bahia")),
        ("America/New_York", None, ("America/New_York", "America/New York")),
        ('A "<b>', 'A "<b>', ("A &quot;&lt;b&gt;", "A &quot;&lt;b&gt;")),
    ],
)
def test_a_listed_or_stored_zone_is_accepted_and_selected(sent, stored, selected):
    form = ZoneForm(sent, stored)

    assert form.is_valid()
    assert re.findall(r'value="([^"]*)" selected>([^<]*)', str(form["zone"])) == [selected]


def test_one_forms_stored_zone_is_not_offered_by_the_next():
    str(ZoneForm("Own", "Own")["zone"])
    form = ZoneForm("Own")

    assert not form.is_valid()
    assert re.findall(r'<option value="([^"]*)"', str(form["zone"])) == ["", *zone_names()]
