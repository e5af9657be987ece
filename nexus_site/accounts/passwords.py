"""What a password must be, how it is hashed, and how one is set."""

from django.contrib.auth.hashers import Argon2PasswordHasher, make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from nexus_site.accounts import tokens, users
from nexus_site.accounts.user import User, folded
from nexus_site.lib.errors import InvalidInput
from nexus_site.store import Write

MAX_PASSWORD_LENGTH = 1000


class Argon2Hasher(Argon2PasswordHasher):
    """Django's 100 MB a hash would let a burst of sign-ins exhaust a small home server."""

    memory_cost = 32 * 1024
    time_cost = 2
    parallelism = 1


def hashed(password: str, name: str) -> str:
    """The hash of a password that is good enough for the user of this name."""
    if len(password) > MAX_PASSWORD_LENGTH:
        raise InvalidInput(f"Use at most {MAX_PASSWORD_LENGTH:,} characters.", "password")
    if folded(password) == folded(name):
        raise InvalidInput("The password cannot be the user name.", "password")
    try:
        validate_password(password)
    except ValidationError as error:
        raise InvalidInput(error.messages[0], "password") from None
    return make_password(password)


def set_password(user: User, password: str, *also: Write, ends_tokens: bool) -> User:
    """This ends every session and password link of the user's."""
    password_hash = hashed(password, user.name)
    user = users.change(
        user.id, lambda now: now.with_password(password_hash, ends_tokens=ends_tokens), *also
    )
    tokens.remove_ended(user)
    return user
