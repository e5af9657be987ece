"""Publishes to an ntfy topic, as JSON so that no text of the user's goes into a header."""

import re

from urllib3.util import parse_url

from nexus_site.features.channels.destination import Message, NotificationDestination
from nexus_site.features.channels.senders.posting import as_json, post
from nexus_site.lib.errors import InvalidInput

_TOPIC = re.compile(r"[-_A-Za-z0-9]{1,64}")


def server_and_topic(url: str) -> tuple[str, str]:
    """JSON is posted to the server's root, and names the topic itself."""
    parts = parse_url(url)
    root, _, topic = (parts.path or "").rstrip("/").rpartition("/")
    if not _TOPIC.fullmatch(topic):
        raise InvalidInput(
            "End the address with a topic: up to 64 letters, digits, - and _.", "url"
        )
    return parts._replace(path=f"{root}/", fragment=None).url, topic


def send(destination: NotificationDestination, message: Message) -> None:
    server, topic = server_and_topic(destination.url)
    content = {
        "topic": topic,
        "title": message.short_title,
        # ntfy shows "triggered" in place of an empty message.
        "message": message.body or message.short_title,
    }
    if message.link:
        content["click"] = message.link
    headers = {"Content-Type": "application/json"}
    if destination.secret:
        headers["Authorization"] = f"Bearer {destination.secret}"
    post(server, as_json(content), headers)
