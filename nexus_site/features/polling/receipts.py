"""Tells a poll that nothing has changed, for half of what signing it in would read.

A signed-in poll is given a receipt for the state that it heard. The receipt holds only with the
same session's cookie and for two minutes, and it reveals only that the state still stands.
"""

from datetime import timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.http import HttpRequest

from nexus_site.core.connection import table
from nexus_site.core.keys import revision_key
from nexus_site.core.revision import Revision
from nexus_site.core.viewer import Viewer
from nexus_site.web.request import UserRequest

RECEIPT_LIFETIME = timedelta(minutes=2)


def state_of(viewer: Viewer) -> str:
    return f"{_state(viewer.revision)}:{viewer.user_version}"


def receipt_for(request: UserRequest, state: str) -> str:
    return _signer(request).sign(f"{request.viewer.user_id}:{state}")


def still_stands(request: HttpRequest, receipt: str) -> bool:
    try:
        signed = _signer(request).unsign(receipt, max_age=RECEIPT_LIFETIME)
    except BadSignature:
        return False
    user_id, heard, *_ = signed.split(":")
    head = table().peek(revision_key(user_id))
    return head is not None and heard == _state(Revision.model_validate(head))


def _state(head: Revision) -> str:
    # The stamp changes with the user's preferences, password, standing and sessions.
    return f"{head.epoch}.{head.number}{head.position().tag}.{head.sign_in_stamp or ''}"


def _signer(request: HttpRequest) -> TimestampSigner:
    return TimestampSigner(salt=f"{__name__}:{request.session.session_key}")
