"""One-time links to choose a password: an admin's invitation or reset, or one sent by e-mail."""

import time
from datetime import timedelta

from nexus_site.accounts import passwords, throttle, tokens, users
from nexus_site.accounts.credentials import Credential
from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.accounts.user import User
from nexus_site.core.connection import table
from nexus_site.core.keys import user_partition
from nexus_site.core.preferences import Preferences
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.store import Key, Put, Query, Write

_TYPE = "PASSWORD_LINK"
_DEAD = "This link has been used, or has expired. Sign in, or ask for a new one."


@rerun_on_clash
def create(user_id: str, lifetime: timedelta, *also: Write) -> str:
    """Returns the link's secret part, which cannot be had again."""
    user = users.get(user_id)
    if not user.is_active:
        raise InvalidInput(f"{user.name} is disabled. Enable them first.")
    credential = Credential(_TYPE, user.id)
    expires = int(time.time() + lifetime.total_seconds())
    link = credential.item({"securityStamp": user.security_stamp, "ttl": expires})
    table().transact([Put(link), users.unchanged(user), *also])
    return credential.text


def revoke_all(user_id: str) -> None:
    for link in table().query_all(Query.prefix(user_partition(user_id), f"{_TYPE}#")):
        table().delete(Key.of(link))


def user_for(secret: str) -> User:
    credential = Credential.parse(_TYPE, secret)
    holder = credential.holder() if credential else None
    if holder is None or holder.item["securityStamp"] != holder.user.security_stamp:
        raise NotFound(_DEAD)
    return holder.user


def redeem(linked: User, password: str, preferences: Preferences | None = None) -> User:
    """Setting the password changes the stamp, which is what makes a link work only once."""
    password_hash = passwords.hashed(password, linked.name)

    def choose(user: User) -> User:
        if user.security_stamp != linked.security_stamp:
            raise NotFound(_DEAD)
        return user.with_password(password_hash, ends_tokens=True).changed(
            preferences=preferences or user.preferences
        )

    user = users.change(linked.id, choose)
    tokens.remove_ended(user)
    throttle.lift_from_name(user.name)
    return user
