"""Browsers that take pushes. One does for as long as the session that added it is signed in."""

from hashlib import sha256

from django.contrib.sessions.backends.base import SessionBase

from nexus_site.accounts import sessions
from nexus_site.accounts.user import User
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.channels.actions import remove
from nexus_site.features.channels.destination import Channel, NotificationDestination, destinations
from nexus_site.lib.errors import InvalidInput

MAX_DEVICES = 10
_SESSION_KEY = "pushDevice"
_LAPSED_KEY = "lapsedPushDevice"
# In order, since each also claims to be some of those after it.
_BROWSERS = {
    "Edg": "Edge",
    "OPR": "Opera",
    "Firefox": "Firefox",
    "Chrome": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = ("Android", "iPhone", "iPad", "Windows", "Mac", "Linux")


def id_in(session: SessionBase) -> str | None:
    device_id: str | None = session.get(_SESSION_KEY)
    return device_id


def signed_in_ids(user: User) -> set[str]:
    return {data[_SESSION_KEY] for data in sessions.signed_in(user) if _SESSION_KEY in data}


def name_from(user_agent: str) -> str:
    browser = next((name for mark, name in _BROWSERS.items() if mark in user_agent), "A browser")
    system = next((name for name in _SYSTEMS if name in user_agent), None)
    return f"{browser} on {system}" if system else browser


def add(viewer: Viewer, user: User, session: SessionBase, **subscription: str) -> None:
    """It takes the place of any device that this session had."""
    device_id = sha256(subscription["url"].encode()).hexdigest()[:28]
    others = signed_in_ids(user) - {id_in(session), device_id}
    _save(
        viewer,
        NotificationDestination.checked(id=device_id, channel=Channel.PUSH, **subscription),
        others,
    )
    session[_SESSION_KEY] = device_id
    session.pop(_LAPSED_KEY, None)


def drop_lapsed(viewer: Viewer, device_id: str) -> None:
    """Its push service no longer knows it. Unlike one that the user removed, it may renew."""
    sessions.amend(viewer.user_id, {_SESSION_KEY: device_id}, {_LAPSED_KEY: device_id})
    remove(viewer, device_id)


def check_renewable(viewer: Viewer, session: SessionBase) -> None:
    """Raises `NotFound` if this browser never took pushes, or the user has removed it."""
    if _LAPSED_KEY not in session:
        destinations.get(viewer, id_in(session) or "")


@use_case
def _save(work: Work, device: NotificationDestination, other_ids: set[str]) -> None:
    known = [each for each in destinations.every(work) if each.channel is Channel.PUSH]
    if sum(each.id in other_ids for each in known) >= MAX_DEVICES:
        raise InvalidInput(f"You can have {MAX_DEVICES} devices. Remove one first.")
    for each in known:
        if each.id == device.id:
            device = device.changed(version=each.version)
        elif each.id not in other_ids:
            remove(work, each.id)
    work.save(device)
