"""The repeat editor, driven through the inputs that it draws."""

from datetime import date, time
from html.parser import HTMLParser

import pytest
from django import forms
from django.http import QueryDict

from nexus_site.web.fields import DayField, TimeInput
from nexus_site.web.forms import EditForm
from nexus_site.web.repeat import RepeatField, StartFields
from tests.support.users import signed_in

SECOND_TUESDAY = "2027-03-09"


class Example(EditForm):
    day = DayField()
    time = forms.TimeField(widget=TimeInput())
    zone = forms.CharField()
    rrule = RepeatField(StartFields("day", "time", "zone"))


class Inputs(HTMLParser):
    """What a browser would send for the markup."""

    def __init__(self, markup):
        super().__init__()
        self.values = QueryDict(mutable=True)
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "select":
            self.select = attrs["name"]
        elif "selected" in attrs:
            self.values[self.select] = attrs["value"]
        elif tag == "input" and (attrs["type"] != "checkbox" or "checked" in attrs):
            self.values.appendlist(attrs["name"], attrs.get("value", ""))


def form_for(rule, data=None, version=1):
    start = {"day": date.fromisoformat(SECOND_TUESDAY), "time": time(9), "zone": "Europe/Berlin"}
    return Example(data, initial=start | {"rrule": rule}, version=version)


def posted(rule, **typed):
    form = form_for(rule)
    data = Inputs("".join(map(str, form))).values
    data.update({"version": "1", "opened": form.opened})
    for name, value in typed.items():
        data.setlist(name if name in form.fields else f"rrule-{name}", value.split(","))
    return data


def submitted(rule=None, **typed):
    form = form_for(rule, posted(rule, **typed))
    form.full_clean()
    return form


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ({"frequency": "DAILY", "interval": "3"}, "FREQ=DAILY;INTERVAL=3"),
        ({"weekdays": "0,4", "ending": "count"}, "FREQ=WEEKLY;COUNT=10;BYDAY=MO,FR"),
        ({"ending": "until", "until": "2027-06-01"}, "FREQ=WEEKLY;UNTIL=20270601T215959Z;BYDAY=TU"),
        ({"frequency": "MONTHLY", "place": "-1"}, "FREQ=MONTHLY;BYMONTHDAY=-1"),
        ({"frequency": "MONTHLY", "place": "2", "kind": "Tuesday"}, "FREQ=MONTHLY;BYDAY=2TU"),
        (
            {"frequency": "MONTHLY", "place": "-1", "kind": "weekday"},
            "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
        ),
        (
            {"frequency": "YEARLY", "place": "4", "kind": "Thursday", "month": "11"},
            "FREQ=YEARLY;BYDAY=4TH;BYMONTH=11",
        ),
        ({"count": "not in use"}, "FREQ=WEEKLY;BYDAY=TU"),
    ],
)
def test_the_controls_make_a_rule_and_show_it_again(typed, rule):
    assert submitted(rrule="custom", **typed).changes == {"rrule": rule}
    assert submitted(rule, **{"opened-with": ""}).cleaned_data["rrule"] == rule


@pytest.mark.parametrize(
    ("preset", "day", "rule"),
    [
        ("weekly", "2027-03-11", "FREQ=WEEKLY;BYDAY=TH"),
        ("weekdays", "2027-03-11", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("monthly", "2027-03-31", "FREQ=MONTHLY;BYMONTHDAY=31"),
        ("monthly-weekday", "2027-03-19", "FREQ=MONTHLY;BYDAY=3FR"),
        ("monthly-weekday", "2027-03-31", "FREQ=MONTHLY;BYDAY=-1WE"),
        ("yearly", "2027-07-01", "FREQ=YEARLY"),
    ],
)
def test_a_preset_follows_the_start_even_before_it_is_redrawn(preset, day, rule):
    assert submitted(rrule=preset, day=day).cleaned_data["rrule"] == rule


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=WEEKLY",
        "FREQ=WEEKLY;WKST=SU;INTERVAL=3;BYDAY=TU,SU;X-FROM=PHONE",
        "FREQ=WEEKLY;UNTIL=20270601T065959Z",
        "FREQ=MONTHLY;BYDAY=TU;BYSETPOS=2",
        "FREQ=MONTHLY;BYMONTHDAY=9,20",
        "FREQ=YEARLY;BYWEEKNO=10;BYDAY=TU",
        "FREQ=MINUTELY;INTERVAL=90;COUNT=2000000",
    ],
)
def test_a_rule_that_is_left_alone_keeps_its_text(rule):
    assert submitted(rule).changes == {}


def test_a_last_date_is_the_last_on_which_the_rule_can_still_occur():
    assert posted("FREQ=WEEKLY;UNTIL=20270601T065959Z")["rrule-until"] == "Mon 31 May 2027"


def test_a_rule_without_controls_is_described_and_previewed():
    markup = str(form_for("FREQ=MONTHLY;BYMONTHDAY=9,20;COUNT=3")["rrule"])
    assert "selected>Every month on the 9th and 20th, 3 times<" in markup
    assert all(day in markup for day in ("Tue 9 Mar", "Sat 20 Mar", "Fri 9 Apr"))
    assert "20 Apr" not in markup


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"interval": "0"}, "Repeat every 1 to 999 weeks."),
        ({"weekdays": "7"}, "Choose a day of the week."),
        ({"ending": "until", "until": "9999-12-31"}, "Choose the last date."),
        ({"ending": "count", "count": "many"}, "Repeat 1 to 9,999 times."),
        ({"frequency": "MONTHLY", "kind": "Monday"}, "No month has a 9th Monday."),
    ],
)
def test_controls_that_make_no_rule_say_why(typed, message):
    form = submitted(rrule="custom", **typed)
    assert form.errors == {"rrule": [message]}
    assert Inputs(str(form["rrule"])).values["rrule"] == "custom"


def test_a_stale_edit_takes_their_rule_or_offers_both_in_words():
    untouched = form_for("FREQ=DAILY", posted("FREQ=WEEKLY;INTERVAL=3"), version=2)
    assert not untouched.is_valid()
    assert Inputs(str(untouched["rrule"])).values["rrule"] == "daily"

    both = form_for("FREQ=DAILY", posted("FREQ=WEEKLY;INTERVAL=3", interval="4"), version=2)
    assert not both.is_valid()
    assert both.differences == [("rrule", "Repeat", "Every 4 weeks on Tuesday", "Every day", True)]


@pytest.mark.parametrize("day", ["", "0001-01-01", "1000-01-01", "9000-12-31", "9999-12-31"])
@pytest.mark.parametrize(
    "place",
    ["", "1000-01-01/1400-01-01/9000-12-31/6", "9000-12-31/8600-12-31/1000-01-01/6", "a/-1"],
)
def test_the_editor_is_redrawn_whatever_the_start(viewer, day, place):
    data = posted(
        "FREQ=YEARLY;UNTIL=90001231T235959Z", day=day, zone="Etc/GMT+12", occurrence=place
    )
    answer = signed_in(viewer).get(f"/repeat/?{data.urlencode()}")
    assert "Does not repeat" in answer.text


def test_a_series_with_no_dates_left_is_drawn_without_a_preview():
    place = f"{SECOND_TUESDAY}/{SECOND_TUESDAY}/2027-03-02/0"
    form = form_for("FREQ=WEEKLY", posted("FREQ=WEEKLY", occurrence=place))
    assert "Next dates" not in str(form["rrule"])
