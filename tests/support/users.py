"""Users for tests."""

from functools import cache

from django.test import Client

from nexus_site.accounts import tokens, users
from nexus_site.accounts.models import Principal
from nexus_site.accounts.passwords import Argon2Hasher
from nexus_site.accounts.user import User
from nexus_site.core.preferences import Preferences
from nexus_site.core.viewer import Viewer

PASSWORD = "a long enough test passphrase"


@cache
def _password_hash():
    """A hash names its own cost, so the real sign-in checks this one in no time."""
    hasher = Argon2Hasher()
    hasher.memory_cost, hasher.time_cost = 8, 1
    return hasher.encode(PASSWORD, hasher.salt())


def new_viewer(name, zone="Europe/Berlin", **fields):
    """`fields` are the user's, such as `is_admin=True`."""
    fields = {"password_hash": _password_hash()} | fields
    user = users.add(User(name=name, preferences=Preferences(default_tzid=zone), **fields))
    return Viewer.load(user.id)


def token_for(viewer):
    return tokens.create(viewer.user_id, "Tests")


def signed_in(viewer, **options):
    """A client with a session of this user's. `options` go to `Client`."""
    client = Client(**options)
    client.force_login(Principal.of(users.get(viewer.user_id)))
    return client
