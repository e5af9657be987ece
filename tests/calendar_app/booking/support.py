"""A host in Berlin, and guests who come through the API."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.test import Client

from calendar_app.booking import actions
from calendar_app.booking.booking import BookingGuest
from calendar_app.booking.hosts import find_page
from calendar_app.booking.slots import free_slots
from nexus_site.lib.moments import Window, format_moment

BERLIN = ZoneInfo("Europe/Berlin")
# The Monday after next, so that no notice and no passing hour is in the way.
MONDAY = date.today() + timedelta(days=14 - date.today().weekday())


def at(hour, minute=0, day=0):
    local = datetime.combine(MONDAY + timedelta(days=day), time(hour, minute), BERLIN)
    return local.astimezone(UTC)


def iso(hour, minute=0, day=0):
    return format_moment(at(hour, minute, day))


def new_page(api, slug="intro", **fields):
    return api.ok("POST", "booking-pages", {"slug": slug, "title": "Intro", "minutes": 60} | fields)


def new_event(api, start, end, **fields):
    return api.ok("POST", "events", {"title": "Secret", "startUtc": start, "endUtc": end} | fields)


def starts(slug="intro", day=0, user="owner"):
    """As Berlin's clocks show them."""
    slots = free_slots(find_page(user, slug), Window(MONDAY + timedelta(days=day), 1, BERLIN))
    return [f"{slot.start.astimezone(BERLIN):%H:%M}" for slot in slots]


def hours(*numbers):
    return [f"{number:02}:00" for number in numbers]


def post(start, slug="intro", user="owner", address="192.0.2.1", **fields):
    body = {"startUtc": start, "name": "Grace", "email": "grace@example.org"} | fields
    url = f"/api/v1/booking/{user}/{slug}"
    return Client().post(url, body, "application/json", REMOTE_ADDR=address)


def book(start, slug="intro", user="owner", email="grace@example.org", client="192.0.2.1"):
    guest = BookingGuest(name="Grace", email=email)
    return actions.book(find_page(user, slug), start, guest, client=client)


def team_page(home, api, rule, slug="team", **fields):
    """The owner and the editor are its hosts, and the editor has yet to agree."""
    hosts = [home.owner.user_id, home.editor.user_id]
    return new_page(api, slug, spaceId=home.id, hostIds=hosts, hostRule=rule, **fields)
