import pytest
from django import forms

from nexus_site.lib.zone_search import _OTHER_NAMES
from nexus_site.lib.zones import is_iana_name, zone_names
from nexus_site.web.fields import ZoneField


class ZoneForm(forms.Form):
    zone = ZoneField(blank="None")

    def __init__(self, sent, stored=None):
        super().__init__({"zone": sent})
        self.fields["zone"].widget.stored = stored


@pytest.mark.parametrize(
    ("sent", "zone"),
    [
        ("", ""),
        ("new york", "America/New_York"),
        ("San Francisco", "America/Los_Angeles"),
        ("munchen", "Europe/Berlin"),
        ("São Paulo", "America/Sao_Paulo"),
        ("mumb", "Asia/Kolkata"),
        ("Japan", "Asia/Tokyo"),
        ("EST", "America/New_York"),
        ("cet", "Europe/Berlin"),
        ("utc+2", "Etc/GMT-2"),
        ("Etc/GMT+3", "Etc/GMT+3"),
        ("europe/berlin", "Europe/Berlin"),
    ],
)
def test_a_zone_is_named_by_a_city_a_country_or_an_abbreviation(sent, zone):
    form = ZoneForm(sent)
    assert form.is_valid()
    assert form.cleaned_data["zone"] == zone


def test_every_zones_own_name_is_kept():
    assert all(map(is_iana_name, _OTHER_NAMES))
    assert [ZoneForm(name)["zone"].data for name in zone_names()] == list(zone_names())


@pytest.mark.parametrize("stored", ["EST", 'A "<b>'])
def test_a_stored_zone_survives_whatever_it_is_called(stored):
    form = ZoneForm(stored, stored)
    assert form.is_valid()
    assert form.cleaned_data["zone"] == stored
    assert "<b>" not in str(form["zone"])


def test_one_forms_stored_zone_is_not_taken_by_the_next():
    ZoneForm("Qwx", "Qwx").is_valid()
    assert not ZoneForm("Qwx").is_valid()


def test_an_abbreviation_that_zones_share_is_asked_about_and_kept_as_typed():
    form = ZoneForm("IST")
    assert "Asia/Kolkata or Europe/Dublin" in form.errors["zone"][0]
    assert 'value="IST"' in str(form["zone"])


def test_cities_are_suggested_before_signing_up(client):
    first = client.get("/zones/", {"q": "delh"}).json()["zones"][0]
    assert first == {"place": "Delhi", "zone": "Asia/Kolkata", "offset": "UTC+05:30"}
    assert client.get("/zones/", {"q": "x" * 5000}).json() == {"zones": []}
