"""How a model's fields are written as an item's attributes."""

from functools import cache

from nexus_site.core.entity import Value
from nexus_site.lib.encryption import encrypt, is_secret_field
from nexus_site.store import Item


def attributes_of(value: Value) -> Item:
    """Sets stay sets and secrets are encrypted. An empty default is left out."""
    attributes = value.model_dump(mode="json", exclude_computed_fields=True)
    for name, field in type(value).model_fields.items():
        content, stored_name = getattr(value, name), field.alias or name
        if stored_name not in attributes:
            continue
        if isinstance(content, frozenset) and content:
            attributes[stored_name] = set(attributes[stored_name])
        elif content in (None, "", (), {}, frozenset()) and content == _default(type(value), name):
            del attributes[stored_name]
    for name, stored_name in _secret_fields(type(value)):
        if secret := getattr(value, name):
            attributes[stored_name] = encrypt(secret)
    return attributes


@cache
def _secret_fields(of: type[Value]) -> list[tuple[str, str]]:
    fields = of.model_fields.items()
    return [(name, field.alias or name) for name, field in fields if is_secret_field(field)]


@cache
def _default(of: type[Value], name: str) -> object:
    """Cached, since pydantic inspects a factory's signature each time that it calls one."""
    field = of.model_fields[name]
    return field.get_default(call_default_factory=True) if field.default_factory else field.default
