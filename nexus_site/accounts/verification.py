"""Proves that a user reads the mail of their address, by a link that the worker sends there."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.core.signing import BadSignature, SignatureExpired, TimestampSigner
from django.dispatch import Signal
from django.template.loader import render_to_string
from django.urls import reverse

from nexus_site.accounts import throttle, users
from nexus_site.accounts.user import User
from nexus_site.core.connection import table
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.viewer import Viewer
from nexus_site.lib import mail
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import format_moment, utc_now
from nexus_site.lib.sending import NotSent, NotSentYet, next_try

logger = logging.getLogger(__name__)

_TIMER_TYPE = "VERIFICATION_MAIL"
_LIFETIME = timedelta(days=1)
_TRIED_FOR = timedelta(hours=1)

# Sent with the `user_id`, once their address is stored as verified.
email_verified = Signal()


def ask_for_link(user: User) -> None:
    """The timer is all that is stored. Its subject starts with the instant of asking."""
    if not mail.can_send_links():
        raise InvalidInput("This server is not set up to send links by e-mail.")
    if not user.email or user.is_email_verified:
        raise InvalidInput("You have no address that is yet to be verified.")
    throttle.spend(throttle.for_verification_mail(user.id, user.email))
    now = utc_now()
    asked = f"{format_moment(now)}_{_TIMER_TYPE}"
    timer = Timer(due_at=now, partition_id=user.id, subject_type=_TIMER_TYPE, subject_id=asked)
    table().put(timer.item())


def link_path(user: User) -> str:
    return f"{reverse('settings-verify-email')}?token={_signer(user).sign('email')}"


def check_link(user: User, token: str) -> None:
    try:
        _signer(user).unsign(token, _LIFETIME)
    except SignatureExpired:
        raise InvalidInput("This link has expired. Ask for another in Settings, E-mail.") from None
    except BadSignature:
        raise InvalidInput(
            "This link is for another account, or for an address that you no longer have. Ask for"
            " another in Settings, E-mail."
        ) from None


def confirm(user_id: str, token: str) -> None:
    def verified(user: User) -> User:
        check_link(user, token)
        return user.changed(is_email_verified=True)

    users.change(user_id, verified)
    email_verified.send(User, user_id=user_id)


def _signer(user: User) -> TimestampSigner:
    return TimestampSigner(sep=".", salt=f"verify e-mail {user.id} {user.email.lower()}")


@timer_handler(_TIMER_TYPE)
def _try_sending(viewer: Viewer, timer: Timer) -> datetime | None:
    user = users.get(viewer.user_id)
    if not (user.is_active and user.email) or user.is_email_verified or timer.quiet_through:
        return None
    context = {"name": user.name, "link": settings.NEXUS_URL + link_path(user)}
    text = render_to_string("accounts/verification_mail.txt", context)
    try:
        mail.send(user.email, "Verify your e-mail address for Nexus", text)
    except NotSent as failure:
        logger.warning("The verification e-mail for user %s was not sent: %s", user.id, failure)
        asked_at = datetime.fromisoformat(timer.subject_id.partition("_")[0])
        if isinstance(failure, NotSentYet) and utc_now() - asked_at < _TRIED_FOR:
            return next_try(asked_at, utc_now())
    return None
