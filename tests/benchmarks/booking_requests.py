"""How the routes of booking pages are asked."""

from datetime import timedelta
from functools import cached_property
from uuid import uuid4

from calendar_app.booking import actions
from calendar_app.booking.booking import BookingGuest
from calendar_app.booking.hosts import find_page
from calendar_app.booking.slots import free_slots
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Window, format_moment
from tests.support.sharing import shared_space

_FORM = {"minutes": 30, "horizon_days": 60, "host_rule": "ALL"}
_ALL_DAY = [{"weekday": day, "fromMinute": 0, "untilMinute": 1440} for day in range(7)]


class BookingSubjects:
    @cached_property
    def booking_page_id(self):
        return self.make("booking-pages", needsApproval=True, hours=_ALL_DAY)

    @cached_property
    def slug(self):
        return self.visitor.api(f"booking-pages/{self.booking_page_id}").json["slug"]

    @property
    def organiser_id(self):
        return self.standing.user_id

    @cached_property
    def booking_id(self):
        guest = BookingGuest(name="Grace", email=f"{uuid4().hex}@example.org")
        made = actions.book(self.public_page, self.free_start, guest, client=uuid4().hex)
        self._paths.append(f"events/{made.event_id}")
        return made.id

    @property
    def public_page(self):
        return find_page(self.visitor.user.name, self.slug)

    @property
    def free_start(self):
        owner = (public := self.public_page).owner
        return free_slots(public, Window(owner.today + timedelta(days=2), 7, owner.zone))[0].start

    def team_page_id(self):
        """An account that shares nothing gets a shared space, while these subjects last."""
        if (space_id := self.standing.shared_space_id) is None:
            space_id = shared_space(Viewer.load(self.standing.user_id))
            self._paths.append(f"spaces/{space_id}")
        return self.make("booking-pages", spaceId=space_id, hostIds=[self.standing.user_id])


def asks(ask, api):
    def own_page(subjects):
        return {"username": subjects.visitor.user.name}

    def booking(subjects):
        return {
            "startUtc": format_moment(subjects.free_start),
            "email": f"{uuid4().hex}@example.org",
        }

    def form(subjects):
        return _FORM | {"slug": uuid4().hex}

    agreeing = ask(lambda subjects: {"booking_page_id": subjects.team_page_id()})
    return {
        "GET api/v1/booking/<username>/<slug>/slots": ask(own_page),
        "POST api/v1/booking/<username>/<slug>": ask(own_page, body=booking),
        "POST booking-pages/new/": ask(body=lambda subjects: form(subjects) | {"version": 0}),
        "POST booking-pages/<slug:booking_page_id>/edit/": ask(body=form),
        "POST booking-pages/<slug:booking_page_id>/agreement/": agreeing,
        f"PUT {api}booking-pages/<booking_page_id>/agreement": agreeing,
        f"DELETE {api}booking-pages/<booking_page_id>/agreement": agreeing,
    }
