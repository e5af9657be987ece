"""One module a channel. Each sends one message once, or raises `NotSent`."""

import logging

from nexus_site.accounts.user import User
from nexus_site.features.channels.destination import Channel, Message, NotificationDestination
from nexus_site.features.channels.senders import email, ntfy, push, webhook
from nexus_site.lib.sending import NotSent
from nexus_site.store import Unavailable

logger = logging.getLogger(__name__)


def send(user: User, destination: NotificationDestination, message: Message) -> None:
    if destination.lacks_secrets:
        raise NotSent("Its settings did not move with your data. Set it up again.")
    try:
        _send(user, destination, message)
    except (NotSent, Unavailable):
        raise
    except Exception as error:
        # Left to the worker, this message would be tried for ever, ahead of all the others.
        logger.exception("Sending by %s failed.", destination.channel)
        raise NotSent("Nexus met an error of its own, which is in the server's log.") from error


def _send(user: User, destination: NotificationDestination, message: Message) -> None:
    match destination.channel:
        case Channel.PUSH:
            push.send(destination, message)
        case Channel.EMAIL:
            email.send(user, message)
        case Channel.NTFY:
            ntfy.send(destination, message)
        case Channel.WEBHOOK:
            webhook.send(destination, message)
