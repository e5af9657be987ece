"""The one Django model. It has no table: Django's auth framework just needs its shape."""

from itertools import chain
from typing import Self

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models
from django.utils.crypto import constant_time_compare, salted_hmac

from nexus_site.accounts.user import MAX_NAME_LENGTH, User


class Principal(AbstractBaseUser):
    """What `request.user` is. `record` is the user as stored."""

    id: "models.CharField[str, str]" = models.CharField(primary_key=True, max_length=64)
    username: "models.CharField[str, str]" = models.CharField(
        unique=True, max_length=MAX_NAME_LENGTH
    )
    # With no such field, Django does not try to save the model at each sign-in.
    last_login = None
    record: User

    USERNAME_FIELD = "username"

    class Meta:
        managed = False

    @classmethod
    def of(cls, user: User) -> Self:
        principal = cls(id=user.id, username=user.name)
        principal.record = user
        return principal

    def accepts(self, session_hash: str) -> bool:
        """Whether a session is still signed in, also if it began under an earlier secret key."""
        valid = chain([self.get_session_auth_hash()], self.get_session_auth_fallback_hash())
        return any(constant_time_compare(session_hash, each) for each in valid)

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        stamp = self.record.security_stamp
        return salted_hmac("nexus.session", stamp, secret, algorithm="sha256").hexdigest()
