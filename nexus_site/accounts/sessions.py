"""Django's session engine, on the table. Only someone who is signed in has a session."""

import time
from collections.abc import Mapping
from typing import Any

from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.auth import SESSION_KEY as USER_ID
from django.contrib.sessions.backends.base import SessionBase, UpdateError

from nexus_site.accounts import users
from nexus_site.accounts.credentials import Credential, Holder
from nexus_site.accounts.models import Principal
from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.accounts.user import User
from nexus_site.core.connection import table
from nexus_site.core.keys import user_partition
from nexus_site.store import ConditionFailed, Delete, Put, Query

_TYPE = "SESSION"
_RENEW_AFTER_SECONDS = 24 * 3600


class SessionStore(SessionBase):
    # Set by `load`, whose one read also gives the user and their partition.
    holder: Holder | None = None
    _session_key: str | None

    def load(self) -> dict[str, Any]:
        credential = Credential.parse(_TYPE, self.session_key)
        self.holder = credential.holder(is_remembered=True) if credential else None
        if self.holder is None:
            self._session_key = None
            return {}
        return dict(self.holder.item["data"])

    def exists(self, session_key: str) -> bool:
        credential = Credential.parse(_TYPE, session_key)
        return credential is not None and table().get(credential.key) is not None

    def create(self) -> None:
        """The key holds the user's id, which Django sets later. So `save` makes the key."""
        self._session_key, self.modified = None, True

    @rerun_on_clash
    def save(self, must_create: bool = False) -> None:
        if USER_ID not in self:
            return
        stored = Credential.parse(_TYPE, self.session_key)
        credential = stored or Credential(_TYPE, self[USER_ID])
        expires = int(time.time()) + self.get_expiry_age()
        item = credential.item({"data": dict(self.items()), "ttl": expires})
        if not (restamping := users.restamping(credential.user_id)):
            raise UpdateError
        try:
            table().transact([Put(item, {"entityType": _TYPE if stored else None}), *restamping])
        except ConditionFailed as failure:
            if credential.key in failure.keys:
                raise UpdateError from None
            raise
        self._session_key = credential.text

    @rerun_on_clash
    def delete(self, session_key: str | None = None) -> None:
        credential = Credential.parse(_TYPE, session_key or self.session_key)
        # Anyone can send a cookie that names a user, which must not disturb that user's head.
        if credential and table().get(credential.key):
            table().transact([Delete(credential.key), *users.restamping(credential.user_id)])

    def renew_if_due(self) -> None:
        """A session in use never runs out, at the cost of one write a day."""
        if self.holder:
            saved_at = self.holder.item["ttl"] - self.get_expiry_age()
            self.modified |= time.time() - saved_at > _RENEW_AFTER_SECONDS

    @classmethod
    def clear_expired(cls) -> None:
        table().purge_expired()


def signed_in(user: User) -> list[dict[str, Any]]:
    """The data of each session that no change of password, or the like, has ended."""
    accepts = Principal.of(user).accepts
    stored = table().query_all(Query.prefix(user_partition(user.id), f"{_TYPE}#"))
    return [item["data"] for item in stored if accepts(item["data"].get(HASH_SESSION_KEY, ""))]


@rerun_on_clash
def amend(user_id: str, holding: Mapping[str, str], changes: Mapping[str, str]) -> None:
    """Change the data of the user's sessions that hold these values, from outside them."""
    for item in table().query_all(Query.prefix(user_partition(user_id), f"{_TYPE}#")):
        if holding.items() <= item["data"].items():
            amended = Put(item | {"data": {**item["data"], **changes}}, {"ttl": item["ttl"]})
            table().transact([amended, *users.restamping(user_id)])
