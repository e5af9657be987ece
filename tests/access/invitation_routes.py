"""The routes of invitations."""

_API = "api/v1/users/<userId>/"

PUBLIC = ["answer/<token>/"]

OWN_LISTS = ["settings/email/send-link/", "settings/email/verify/", f"{_API}guests"]

OWN_LISTS += ["guests/suggestions/", "guests/times/"]

OWN_ITEMS = [
    f"{_API}events/<event_id>/{name}"
    for name in ("answer", "proposal", "proposal/decision", "invite")
]
OWN_ITEMS += ["events/<slug:event_id>/pass-on/", "events/<slug:event_id>/message.ics"]
OWN_ITEMS += [
    f"events/<slug:event_id>/{name}/"
    for name in ("answer", "propose", "block", "proposal", "invite")
]

_BODIES = {
    "<slug:event_id>/answer/": {"status": "ACCEPTED"},
    "<event_id>/answer": {"status": "ACCEPTED"},
    "<event_id>/proposal": {"startUtc": "2099-01-01T09:00:00Z"},
    "<event_id>/proposal/decision": {"address": "mailto:sam@example.org", "isAccepted": True},
}


def body_for(route):
    return next((body for end, body in _BODIES.items() if route.endswith(end)), {})
