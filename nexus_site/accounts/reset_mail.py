"""Password reset by e-mail. The worker sends it, so the page answers alike for every name."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse

from nexus_site.accounts import password_links, users
from nexus_site.accounts.user import User
from nexus_site.core.connection import table
from nexus_site.core.entity import new_id
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.viewer import Viewer
from nexus_site.lib import mail
from nexus_site.lib.moments import format_moment, utc_now
from nexus_site.lib.sending import NotSent, NotSentYet, next_try

logger = logging.getLogger(__name__)

_TIMER_TYPE = "RESET_MAIL"
_LIFETIME = timedelta(hours=1)
_TRIED_FOR = timedelta(hours=1)


def is_available() -> bool:
    return mail.can_send_links()


def ask_for(name: str) -> None:
    """The timer is all that is stored. Its subject starts with the instant of asking."""
    user, now = users.named(name), utc_now()
    if user and user.is_active and user.email:
        asked = f"{format_moment(now)}_{new_id()}"
        timer = Timer(due_at=now, partition_id=user.id, subject_type=_TIMER_TYPE, subject_id=asked)
        table().put(timer.item())


@timer_handler(_TIMER_TYPE)
def _try_sending(viewer: Viewer, timer: Timer) -> datetime | None:
    user = users.get(viewer.user_id)
    asked_at = datetime.fromisoformat(timer.subject_id.partition("_")[0])
    try:
        if user.is_active and user.email:
            _send(user)
    except NotSent as failure:
        logger.warning("The reset e-mail for user %s was not sent: %s", user.id, failure)
        if isinstance(failure, NotSentYet) and utc_now() - asked_at < _TRIED_FOR:
            return next_try(asked_at, utc_now())
    return None


def _send(user: User) -> None:
    path = reverse("password-link", args=[password_links.create(user.id, _LIFETIME)])
    context = {"name": user.name, "link": settings.NEXUS_URL + path}
    text = render_to_string("accounts/reset_mail.txt", context)
    mail.send(user.email, "Choose a new password for Nexus", text)
