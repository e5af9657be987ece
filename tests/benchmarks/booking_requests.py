"""How the routes of booking pages are asked."""

import re
from datetime import timedelta
from functools import cached_property
from uuid import uuid4

from calendar_app.booking import actions
from calendar_app.booking.booking import BookingGuest
from calendar_app.booking.hosts import find_page
from calendar_app.booking.polls.actions import choose_time, save_answer
from calendar_app.booking.polls.poll import PollAnswer
from calendar_app.booking.slots import free_slots
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Window, format_moment, parse_moment
from tests.support.sharing import shared_space

_FORM = {"minutes": 30, "horizon_days": 60, "host_rule": "ALL"}
_POLLED = "2090-03-01T09:00:00Z"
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

    @cached_property
    def booking_token(self):
        return self._token_on(f"/bookings/{self.booking_id}/of/{self.organiser_id}/")

    def _token_on(self, panel):
        """Only the server has the key that signs a guest's link."""
        return re.search(r"/(?:booked|vote)/([^/]+)/", self.visitor.page(panel).text)[1]

    @cached_property
    def poll_id(self):
        return self.make("meeting-polls", starts=[_POLLED])

    @cached_property
    def answer_key(self):
        poll_id, answer = self.poll_id, PollAnswer(name="Grace")
        save_answer(Viewer.load(self.organiser_id), poll_id, answer, is_new=True, client=poll_id)
        return answer.key

    @property
    def poll_token(self):
        return self._token_on(f"/meeting-polls/{self.poll_id}/")

    def closed_poll_token(self):
        poll_id = self.make("meeting-polls", starts=[_POLLED])
        event = choose_time(Viewer.load(self.organiser_id), poll_id, parse_moment(_POLLED), ())
        self._paths.append(f"events/{event.id}")
        return self._token_on(f"/meeting-polls/{poll_id}/")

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

    def guest(subjects):
        return {"start": format_moment(subjects.free_start), "email": f"{uuid4().hex}@example.org"}

    poll = ask(body=lambda subjects: {"minutes": 60, "t1_date": "2090-03-01", "t1_time": "09:00"})
    choosing = ask(query=lambda subjects: {"start": _POLLED})
    agreeing = ask(lambda subjects: {"booking_page_id": subjects.team_page_id()})
    return {
        "GET api/v1/booking/<username>/<slug>/slots": ask(own_page),
        "POST api/v1/booking/<username>/<slug>": ask(own_page, body=booking),
        "GET book/<str:username>/<str:slug>/": ask(own_page),
        "POST book/<str:username>/<str:slug>/": ask(own_page, body=guest),
        "POST booked/<str:booking_token>/move/": ask(
            body=lambda subjects: subjects.booking_token and guest(subjects)
        ),
        "GET vote/<str:poll_token>/meeting.ics": ask(
            lambda subjects: {"poll_token": subjects.closed_poll_token()}
        ),
        "POST meeting-polls/new/": poll,
        "POST meeting-polls/<slug:poll_id>/edit/": poll,
        "GET meeting-polls/<slug:poll_id>/choose/": choosing,
        "POST meeting-polls/<slug:poll_id>/choose/": choosing,
        f"POST {api}meeting-polls": ask(body=lambda subjects: {"starts": [_POLLED]}),
        "POST booking-pages/new/": ask(body=lambda subjects: form(subjects) | {"version": 0}),
        "POST booking-pages/<slug:booking_page_id>/edit/": ask(body=form),
        "POST booking-pages/<slug:booking_page_id>/agreement/": agreeing,
        f"PUT {api}booking-pages/<booking_page_id>/agreement": agreeing,
        f"DELETE {api}booking-pages/<booking_page_id>/agreement": agreeing,
    }
