"""Secrets that Nexus must be able to read again, encrypted under the site's secret key.

Stored, a secret is bytes. No request or file can put bytes in a field, so nobody can have a
stolen one decrypted by entering it as their own.
"""

import re
from base64 import urlsafe_b64encode
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, TypeGuard

from django.conf import settings
from django.utils.crypto import salted_hmac
from pydantic import PlainSerializer, PlainValidator
from pydantic.fields import FieldInfo

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet

# Stands for what is hidden, wherever a secret would be shown.
HIDDEN = "…"
_PREFIX = b"secret:"


class Unreadable(str):
    """A secret that none of the site's keys opens. It is saved as it was, for its key's return."""

    __slots__ = ("stored",)
    stored: bytes


def encryption_keys() -> tuple[str, ...]:
    """The first encrypts, and all of them decrypt."""
    return tuple(map(_derived, [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]))


def encrypt(text: str) -> bytes:
    if isinstance(text, Unreadable):
        return text.stored
    return _PREFIX + _cipher(encryption_keys()).encrypt(text.encode(errors="surrogatepass"))


def decrypt(stored: bytes, keys: Sequence[str] = ()) -> str:
    """With the site's keys, unless others are given."""
    from cryptography.fernet import InvalidToken

    try:
        plain = _cipher(tuple(keys) or encryption_keys()).decrypt(stored.removeprefix(_PREFIX))
    except InvalidToken:
        unreadable = Unreadable(HIDDEN)
        unreadable.stored = stored
        return unreadable
    return plain.decode(errors="surrogatepass")


def is_encrypted(value: object) -> TypeGuard[bytes]:
    return isinstance(value, bytes) and value.startswith(_PREFIX)


def is_unreadable(secret: str) -> bool:
    return isinstance(secret, Unreadable)


def is_hidden(secret: str) -> bool:
    """Whether only what stands for it is known: it is unreadable, or came from an export."""
    return secret == HIDDEN or secret.endswith(f"/{HIDDEN}")


def map_secrets(value: Any, change: Callable[[bytes], object]) -> Any:
    """A copy of a stored item with each secret changed, also within an earlier version."""
    if isinstance(value, dict):
        return {name: map_secrets(each, change) for name, each in value.items()}
    if isinstance(value, list):
        return [map_secrets(each, change) for each in value]
    return change(value) if is_encrypted(value) else value


def hidden_address(url: str) -> str:
    """Only the server is named, since a path or a query can be all the password there is."""
    match = re.match(r"(\w+://)(?:[^/?#]*@)?([^/?#]*)", url)
    return f"{match[1]}{match[2]}/{HIDDEN}" if match else _hidden(url)


@lru_cache(maxsize=16)
def _derived(secret_key: str) -> str:
    digest = salted_hmac("nexus.encryption", "", secret_key, algorithm="sha256").digest()
    return urlsafe_b64encode(digest).decode()


@lru_cache(maxsize=16)
def _cipher(keys: tuple[str, ...]) -> "MultiFernet":
    # Imported here, since a process that meets no secret need not pay its memory.
    from cryptography.fernet import Fernet, MultiFernet

    return MultiFernet(map(Fernet, keys))


def _read(value: object) -> str:
    if is_encrypted(value):
        return decrypt(value)
    if not isinstance(value, str):
        raise ValueError("Use text.")
    return value


def is_secret_field(field: FieldInfo) -> bool:
    return _reading in field.metadata


def _hidden(secret: str) -> str:
    return secret and HIDDEN


_reading = PlainValidator(_read, json_schema_input_type=str)

# In memory these are plain text. `attributes_of` encrypts them, and any JSON hides them.
Secret = Annotated[str, _reading, PlainSerializer(_hidden, when_used="json")]
SecretAddress = Annotated[str, _reading, PlainSerializer(hidden_address, when_used="json")]
