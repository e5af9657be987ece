"""How the routes of invitations are asked."""

import re
from functools import cache

from calendar_app.actions.events import create_event
from calendar_app.invitations.answering import record_answer
from calendar_app.invitations.copies import copy_id
from calendar_app.invitations.inviting import AskedGuest, guest_list, mailing
from calendar_app.kept_lines.guests import GuestAnswer, ProposedTime
from nexus_site.core.viewer import Viewer
from tests.benchmarks.filling import WEEK
from tests.benchmarks.route_subjects import END, START, unique
from tests.support.users import new_viewer

_SAM = "mailto:sam@example.org"
_TIMES = {"start_date": WEEK, "end_date": WEEK, "start_time": "15:00", "end_time": "16:00"}


@cache
def _organiser_id(user_id):
    return new_viewer(unique()).user_id


def _meeting(viewer, guest):
    with mailing(viewer, False):
        return create_event(viewer, start_utc=START, guests=guest_list(viewer, [guest]))


def _invitation(subjects, organiser=None):
    user_id = subjects.standing.user_id
    organiser = organiser or Viewer.load(_organiser_id(user_id))
    event = _meeting(organiser, AskedGuest(subjects.visitor.user.name))
    return {"event_id": copy_id(organiser.user_id, event.id, user_id)}


def _strangers_invitation(subjects):
    return _invitation(subjects, new_viewer(unique()))


def _countered(subjects):
    viewer = Viewer.load(subjects.standing.user_id)
    event = _meeting(viewer, AskedGuest(email="sam@example.org"))
    proposal = ProposedTime.checked(start_utc=END, end_utc=END)
    record_answer(viewer, event.id, _SAM, GuestAnswer(proposal=proposal))
    return {"event_id": event.id}


def _imported(subjects):
    viewer = Viewer.load(subjects.standing.user_id)
    return {"event_id": create_event(viewer, start_utc=START, ical_lines=[f"ATTENDEE:{_SAM}"]).id}


def _mailed(subjects):
    viewer = Viewer.load(subjects.standing.user_id)
    event = _meeting(viewer, AskedGuest(email="sam@example.org"))
    # Only the server can sign a link.
    offered = subjects.visitor.page(f"/events/{event.id}/pass-on/").text
    return {"event_id": event.id, "token": re.search("/answer/([^/]+)/", offered)[1]}


def asks(ask, api):
    event, page = f"POST {api}events/<event_id>", "events/<slug:event_id>/"
    return {
        f"{event}/answer": ask(_invitation, body=lambda s: {"status": "ACCEPTED"}),
        f"{event}/proposal": ask(_invitation, body=lambda s: {"startUtc": END}),
        f"{event}/proposal/decision": ask(
            _countered, body=lambda s: {"address": _SAM, "isAccepted": True}
        ),
        "GET answer/<token>/": ask(_mailed),
        "POST answer/<token>/": ask(_mailed, body=lambda s: {"answer": "ACCEPTED"}),
        "GET events/<slug:event_id>/pass-on/": ask(_mailed),
        "GET events/<slug:event_id>/message.ics": ask(
            _mailed, lambda s: {"guest": "sam@example.org"}
        ),
        f"{event}/invite": ask(_imported),
        f"POST {page}answer/": ask(_invitation, body=lambda s: {"status": "ACCEPTED"}),
        f"GET {page}propose/": ask(_invitation),
        f"POST {page}propose/": ask(_invitation, body=lambda s: _TIMES),
        f"GET {page}block/": ask(_invitation),
        f"POST {page}block/": ask(_strangers_invitation),
        f"POST {page}proposal/": ask(_countered, body=lambda s: {"address": _SAM}),
        f"POST {page}invite/": ask(_imported),
        "GET guests/times/": ask(query=lambda s: _TIMES | {"guests": "sam@example.org"}),
    }
