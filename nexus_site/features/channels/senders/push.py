"""Web Push: RFC 8030, encrypted by RFC 8291 and signed by RFC 8292 (VAPID).

The cryptography is imported where it is used, since most processes never need it.
"""

from contextlib import suppress
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from nexus_site.accounts.users import SITE_PARTITION
from nexus_site.core.connection import table
from nexus_site.core.kinds import kind_named
from nexus_site.core.notifications import Notification
from nexus_site.features.channels.destination import Message, NotificationDestination
from nexus_site.features.channels.senders.posting import Gone, as_json, post
from nexus_site.lib import mail
from nexus_site.lib.encryption import decrypt, encrypt, is_unreadable
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import utc_now
from nexus_site.lib.outbound import OutboundUrl
from nexus_site.lib.sending import NotSent
from nexus_site.store import ABSENT, ConditionFailed, Item, Key

_KEYS = Key(SITE_PARTITION, "PUSH_KEYS")
_AUTH_BYTES = 16
# How long a push service keeps a message for a device that is switched off.
_KEPT_FOR = timedelta(days=1)
# Half of the most that RFC 8292 allows, which leaves room for clocks that differ.
_SIGNED_FOR = timedelta(hours=12)
# Reserved, or in common use on private networks.
_PRIVATE_ENDINGS = {
    *("alt", "arpa", "example", "internal", "invalid", "local", "localhost", "onion", "test"),
    *("corp", "home", "intranet", "lan", "localdomain", "private"),
}
# For a server with no public name. The domain exists, and by RFC 2606 it is nobody's.
_NOBODY = "nexus@example.com"


class Unsubscribed(NotSent):
    """The browser has given up its subscription."""


def public_key() -> str:
    """What a browser subscribes with."""
    return str(_server_keys()["publicKey"])


def check_subscription(p256dh: str, auth: str) -> None:
    from cryptography.hazmat.primitives.asymmetric import ec

    with suppress(ValueError):
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_base64_decode(p256dh))
        if len(urlsafe_base64_decode(auth)) == _AUTH_BYTES:
            return
    raise InvalidInput("The browser gave push keys that cannot be used.")


def send(device: NotificationDestination, message: Message) -> None:
    headers = _authorization(device.url) | {
        "Content-Type": "application/octet-stream",
        "Content-Encoding": "aes128gcm",
        "TTL": str(_KEPT_FOR // timedelta(seconds=1)),
        "Urgency": "high",
    }
    try:
        post(device.url, _encrypted(as_json(_content(message)), device), headers)
    except Gone:
        raise Unsubscribed(f"{device.name} no longer takes notifications.") from None


def _content(message: Message) -> dict[str, object]:
    """static/js/service-worker/push.js reads this."""
    notification = message.notification
    return {
        "title": message.short_title,
        "body": message.body,
        "url": message.path,
        # A later notification about an item replaces the earlier one.
        "tag": notification.item_id if notification else message.id,
        "actions": _actions(notification) if notification and not notification.topic else [],
    }


def _actions(notification: Notification) -> list[dict[str, str]]:
    alerts = kind_named(notification.item_type).alerts
    return [
        {"action": name, "title": title, "url": reverse(f"channels:{name}", args=[notification.id])}
        for name, title in (("done", alerts.done_label or "Done"), ("snooze", "Snooze 10 min"))
        if name == "done" or alerts.can_snooze
    ]


def _encrypted(content: bytes, device: NotificationDestination) -> bytes:
    import http_ece
    from cryptography.hazmat.primitives.asymmetric import ec

    encrypted: bytes = http_ece.encrypt(
        content,
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=urlsafe_base64_decode(device.public_key),
        auth_secret=urlsafe_base64_decode(device.secret),
    )
    return encrypted


def _authorization(endpoint: str) -> dict[str, str]:
    from py_vapid import Vapid02, VapidException

    target = OutboundUrl.parse(endpoint)
    claims: dict[str, Any] = {
        "aud": f"{target.scheme}://{target.authority}",
        "sub": _contact(),
        "exp": int((utc_now() + _SIGNED_FOR).timestamp()),
    }
    signer = Vapid02.from_pem(_server_keys()["privateKey"].encode())
    # Its own check of `sub` refuses an address with a port.
    signer.conf["no-strict"] = True
    try:
        return dict(signer.sign(claims))
    except VapidException:
        raise NotSent(f"{target.host} is not the address of a push service.") from None


def _contact() -> str:
    """Apple answers 403 BadJwtToken to a contact under a name such as localhost or nas.local."""
    url, address = urlsplit(settings.NEXUS_URL), mail.sender_address()
    if url.scheme == "https" and _is_public_name(url.hostname or ""):
        return str(settings.NEXUS_URL)
    return f"mailto:{address if _is_public_name(address.rpartition('@')[2]) else _NOBODY}"


def _is_public_name(host: str) -> bool:
    name, _, ending = host.lower().rpartition(".")
    return bool(name) and ending[:1].isalpha() and ending not in _PRIVATE_ENDINGS


def _server_keys() -> Item:
    """Made once for all hosts: every subscription is bound to them.

    A pair that cannot be read is passed over and kept, since the secret key may yet be put right.
    """
    key = _KEYS
    while True:
        if (keys := table().get(key)) is None:
            with suppress(ConditionFailed):
                table().put(key.attributes() | {"entityType": "PUSH_KEYS"} | _new_keys(), ABSENT)
        elif is_unreadable(private_key := decrypt(keys["privateKey"])):
            key = Key(SITE_PARTITION, f"{key.sort}#NEXT")
        else:
            return keys | {"privateKey": private_key}


def _new_keys() -> Item:
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
    from py_vapid import Vapid02

    pair = Vapid02()
    pair.generate_keys()
    point = pair.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    private_key = encrypt(pair.private_pem().decode())
    return {"privateKey": private_key, "publicKey": urlsafe_base64_encode(point)}
