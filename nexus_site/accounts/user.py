"""A user's own record: who they are, how they sign in and what they prefer."""

import re
import secrets
import unicodedata
from enum import StrEnum
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field

from nexus_site.core.actor import Role
from nexus_site.core.entity import Entity
from nexus_site.core.preferences import Preferences

MAX_NAME_LENGTH = 64


def folded(name: str) -> str:
    """Names that fold alike are the same name."""
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def _checked_name(name: str) -> str:
    name = unicodedata.normalize("NFKC", name.strip())
    if not re.fullmatch(rf"\w[\w.@+-]{{0,{MAX_NAME_LENGTH - 1}}}", name):
        raise ValueError(
            f"Use up to {MAX_NAME_LENGTH} letters, digits and . _ - + @, with no spaces, and start"
            " with a letter or digit."
        )
    return name


def _new_stamp() -> str:
    return secrets.token_hex(16)


class UserStatus(StrEnum):
    ACTIVE = "ACTIVE"
    DISABLED = "DISABLED"
    DELETING = "DELETING"


class User(Entity):
    TYPE: ClassVar[str] = "USER_META"

    name: Annotated[str, AfterValidator(_checked_name)]
    email: str = ""
    # Storing another address ends this.
    is_email_verified: bool = False
    # Empty until an invited user has chosen a password.
    password_hash: str = Field(default="", repr=False)
    # Sessions and password links hold for as long as this stays the same.
    security_stamp: str = Field(default_factory=_new_stamp, repr=False)
    # A token works only while this is what it was made under, so one write ends them all.
    token_generation: int = 0
    is_admin: bool = False
    status: UserStatus = UserStatus.ACTIVE
    preferences: Preferences = Preferences()
    # By the id of each shared space that they have joined. It changes together with the space.
    roles: dict[str, Role] = Field(default_factory=dict)

    @property
    def verified_email(self) -> str:
        return self.email if self.is_email_verified else ""

    @property
    def is_active(self) -> bool:
        return self.status is UserStatus.ACTIVE

    @property
    def is_being_deleted(self) -> bool:
        return self.status is UserStatus.DELETING

    @property
    def is_invited(self) -> bool:
        return not self.password_hash

    @property
    def can_administer(self) -> bool:
        """An admin who cannot sign in does not count as one."""
        return self.is_admin and self.is_active and not self.is_invited

    def with_password(self, password_hash: str, *, ends_tokens: bool = False) -> Self:
        generation = self.token_generation + ends_tokens
        return self.changed(password_hash=password_hash, token_generation=generation).signed_out()

    def signed_out(self) -> Self:
        return self.changed(security_stamp=_new_stamp())
