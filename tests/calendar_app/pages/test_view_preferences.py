import pytest

from calendar_app.actions.events import create_event
from nexus_site.accounts.preferences import change_preferences
from nexus_site.core.viewer import Viewer
from tests.calendar_app.pages.support import grid_at, submit, with_class


def stored(viewer):
    return Viewer.load(viewer.user_id).preferences


def test_what_lies_outside_the_visible_hours_is_counted_and_the_rest_is_cropped(viewer, client):
    change_preferences(viewer, visible_from_hour=8, visible_until_hour=18)
    for title, start, end in [("Run", "06", "07"), ("Train", "06", "08"), ("Film", "17", "19")]:
        times = {"start_utc": f"2027-03-22T{start}:00Z", "end_utc": f"2027-03-22T{end}:00Z"}
        create_event(viewer, title=title, **times)
    monday = grid_at(client, "/").columns[0]
    assert (monday.earlier, monday.later) == (["07:00 Run"], ["18:00 Film"])
    [(_, _, attributes, *_)] = monday.entries
    assert 'data-vars="--top:480;--length:60"' in attributes
    assert len(with_class(client.get("/?hours=all"), "entry--block")) == 3


def test_visible_hours_follow_the_clock_on_a_day_of_25_hours(viewer, client):
    change_preferences(viewer, visible_from_hour=8, visible_until_hour=18)
    grid = grid_at(client, "/calendar/day/2027-10-31/")
    assert "--visible-from:540;--visible-until:1140" in grid.vars
    assert (grid.hours[0][1], grid.hours[-1][1]) == ("08:00", "17:00")


def test_hidden_weekends_leave_the_week_the_month_and_the_steps_between_days(viewer, client):
    change_preferences(viewer, shows_weekends=False, first_weekday=6)
    columns = grid_at(client, "/").columns
    assert [column.number for column in columns] == [22, 23, 24, 25, 26]
    # May begins on a Saturday, so its first week would show none of it.
    weeks = client.get("/calendar/month/2027-05-01/").context["grid"].weeks
    assert [cell.day.day for cell in weeks[0].cells] == [3, 4, 5, 6, 7]
    assert client.get("/calendar/day/2027-03-26/").context["next_url"].endswith("2027-03-29/")


def test_the_second_zone_follows_today_and_flags_a_day_that_differs(viewer, client):
    change_preferences(viewer, second_tzid="Asia/Kolkata")
    grid = grid_at(client, "/")
    assert grid.hours[9][1:] == ("09:00", "13:30")
    assert [column.second_zone_correction for column in grid.columns] == [""] * 6 + ["-1 h"]
    short_day = grid_at(client, "/calendar/day/2027-03-28/")
    assert [second for _, _, second in short_day.hours[1:4]] == ["05:30", "", "06:30"]


def test_the_settings_page_saves_and_refuses_hours_that_end_before_they_start(viewer, client):
    url = "/settings/calendar/"
    submit(client, url, visible_until_hour="20", second_tzid="Asia/Tokyo", shows_weekends=[])
    refused = submit(client, url, visible_from_hour="21")
    assert "must end after they start" in refused.text
    saved = stored(viewer)
    assert (saved.visible_hours, saved.shows_weekends) == ((0, 20), False)
    assert saved.second_tzid == "Asia/Tokyo"
    submit(client, url, second_tzid="")
    assert stored(viewer).second_tzid is None


@pytest.mark.parametrize(
    ("zone", "kept"), [("Asia/Calcutta", "Asia/Calcutta"), ("Nowhere", "Europe/Berlin")]
)
def test_the_offer_switches_only_to_a_real_zone(viewer, client, zone, kept):
    assert client.post("/calendar/zone/", {"zone": zone}).status_code < 500
    assert stored(viewer).default_tzid == kept


def test_titles_outside_the_visible_hours_stay_text_on_a_line_each(viewer, client):
    change_preferences(viewer, visible_from_hour=8, visible_until_hour=18)
    for title, hour in [('"><b>', "04"), ("R&D", "05")]:
        times = {"start_utc": f"2027-03-22T{hour}:00Z", "end_utc": f"2027-03-22T{hour}:30Z"}
        create_event(viewer, title=title, **times)
    assert 'title="05:00 &#34;&gt;&lt;b&gt;\n06:00 R&amp;D"' in client.get("/").text
