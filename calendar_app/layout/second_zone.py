"""The hours of another time zone, beside the user's own."""

from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from calendar_app.layout.periods import day_name
from calendar_app.layout.time_axis import MINUTE, DayScale, TimeAxis
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import resolve, wall_clock
from nexus_site.lib.zones import zone_named
from nexus_site.web.formats import clock, duration


class SecondZone(NamedTuple):
    place: str
    own_place: str
    description: str
    # By position on the axis.
    labels: dict[int, str]
    # For the days on which the two zones are further apart, or closer, than the labels say.
    corrections: dict[date, str]


def second_zone(axis: TimeAxis, viewer: Viewer) -> SecondZone | None:
    """One gutter serves all the days, so it follows today, or else the first of them."""
    name = viewer.preferences.second_tzid
    if name is None:
        return None
    zone = zone_named(name)
    scale = next((each for each in axis.scales if each.day == viewer.today), axis.scales[0])
    labels = {
        position: clock(wall_clock(instant, zone).time(), viewer)
        for position, _ in axis.hours
        if (instant := scale.instant_at(position))
    }
    lead = _lead(scale, zone, viewer.zone)
    corrections = {
        each.day: f"{'+' if change > 0 else '-'}{duration(abs(change))}"
        for each in axis.scales
        if (change := (_lead(each, zone, viewer.zone) - lead) // MINUTE)
    }
    description = f"The time in {place_of(name)} on {day_name(scale.day)}"
    own_place = place_of(viewer.preferences.default_tzid)
    return SecondZone(place_of(name), own_place, description, labels, corrections)


def place_of(zone_name: str) -> str:
    return zone_name.rpartition("/")[2].replace("_", " ")


def _lead(scale: DayScale, zone: tzinfo, own_zone: tzinfo) -> timedelta:
    noon = datetime.combine(scale.day, time(12))
    return wall_clock(resolve(noon, own_zone), zone) - noon
