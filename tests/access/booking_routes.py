"""The routes of booking pages and bookings."""

from datetime import timedelta

from calendar_app.booking import actions
from calendar_app.booking.booking import Booking, BookingGuest
from calendar_app.booking.following import save_booking
from calendar_app.booking.hosts import agree_to_host, find_page
from calendar_app.booking.page_actions import create_page
from calendar_app.booking.polls.actions import create_poll
from calendar_app.booking.polls.poll import PollAnswer, PollVote, TimeVote
from calendar_app.booking.slots import free_slots
from nexus_site.accounts import users
from nexus_site.core.use_case import use_case
from nexus_site.lib.moments import Window
from tests.support.sharing import shared_space

PUBLIC = [
    "api/v1/booking/<username>/<slug>",
    "api/v1/booking/<username>/<slug>/slots",
    "book/<str:username>/<str:slug>/",
    *(f"booked/<str:booking_token>/{it}" for it in ("", "move/", "cancel/", "meeting.ics")),
    "vote/<str:poll_token>/",
    "vote/<str:poll_token>/meeting.ics",
]
_POLL = "meeting-polls/<slug:poll_id>/"

OWN_LISTS = [
    "free-times/",
    "settings/polls/",
    "meeting-polls/new/",
    "api/v1/users/<userId>/meeting-polls",
    "settings/booking/",
    "booking-pages/new/",
    "api/v1/users/<userId>/booking-pages",
    "api/v1/users/<userId>/bookings",
]

OWN_ITEMS = [
    *(_POLL + name for name in ("", "edit/", "choose/", "reopen/", "delete/")),
    f"{_POLL}answers/<slug:answer_key>/remove/",
    "api/v1/users/<userId>/meeting-polls/<poll_id>",
    "booking-pages/<slug:booking_page_id>/",
    *(f"booking-pages/<slug:booking_page_id>/{name}/" for name in ("edit", "delete", "agreement")),
    "bookings/<slug:booking_id>/of/<slug:organiser_id>/",
    *(f"bookings/<slug:booking_id>/{name}/" for name in ("approve", "decline", "withdraw-link")),
    "api/v1/users/<userId>/booking-pages/<booking_page_id>",
    "api/v1/users/<userId>/booking-pages/<booking_page_id>/agreement",
    "api/v1/users/<userId>/bookings/<booking_id>",
    *(f"api/v1/users/<userId>/bookings/<booking_id>/{name}" for name in ("approve", "decline")),
]


def book_first_slot(viewer, slug, name="Grace"):
    public = find_page(users.get(viewer.user_id).name, slug)
    slot = free_slots(public, Window(viewer.today + timedelta(days=40), 7, viewer.zone))[0]
    guest = BookingGuest(name=name, email="grace@example.org")
    return actions.book(public, slot.start, guest, client="192.0.2.1")


def fill(viewer, api, text):
    page = api.ok("POST", "booking-pages", {"title": text, "needsApproval": True})
    booking = book_first_slot(viewer, page["slug"], text)
    poll = answered_poll(viewer, text)
    ids = {"booking_page_id": page["id"], "booking_id": booking.id, "organiser_id": viewer.user_id}
    return ids | {"poll_id": poll.id, "answer_key": poll.answers[0].key}


def answered_poll(viewer, text="Dinner"):
    start = viewer.now + timedelta(days=40)
    votes = [TimeVote(start_utc=start, vote=PollVote.YES)]
    answer = PollAnswer(name=text, email="grace@example.org", votes=votes)
    return create_poll(viewer.refreshed(), title=text, starts=[start], answers=[answer])


def book_an_example(viewer):
    """With no event, since an import leaves an event's guests uninvited."""
    guest = BookingGuest(name="Grace", email="grace@example.org")
    ids = dict.fromkeys(["page_id", "page_owner_id", "event_id"], "gone")
    times = {"start_utc": viewer.now, "end_utc": viewer.now + timedelta(hours=1)}
    booking = Booking(title="Call", host_ids=(viewer.user_id,), guest=guest, **ids, **times)
    use_case(save_booking)(viewer, booking, None)


def agree_in_a_space(viewer):
    space_id = shared_space(viewer)
    page = create_page(viewer, title="Team", space_id=space_id, host_ids=[viewer.user_id])
    agree_to_host(viewer, page.id, agrees=True)


BY_PRODUCTS = {
    "BOOKING": book_an_example,
    "BOOKED_TIME": book_an_example,
    "HOST_AGREEMENT": agree_in_a_space,
}
