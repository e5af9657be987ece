"""Which calendar addresses lead to which users."""

from collections.abc import Iterable

from calendar_app.kept_lines.guests import Attendee, local_address, user_id_in
from nexus_site.accounts import users
from nexus_site.accounts.user import User
from nexus_site.core.viewer import Viewer


def as_attendee(viewer: Viewer) -> Attendee:
    return Attendee.of_user(viewer.user_id, users.get(viewer.user_id).name)


def addresses_of(viewer: Viewer) -> frozenset[str]:
    """Those that are proven to be the user's."""
    return frozenset({local_address(viewer.user_id)})


def claimed_addresses_of(viewer: Viewer) -> frozenset[str]:
    """With their account's e-mail address. That finds them among guests, and proves nothing."""
    email = users.get(viewer.user_id).email.lower()
    return addresses_of(viewer) | ({f"mailto:{email}"} if email else set())


def users_at(addresses: Iterable[str]) -> dict[str, User]:
    """For those of the addresses that are proven to be a user's."""
    ids = {address: id_ for address in addresses if (id_ := user_id_in(address))}
    found = users.find_many(ids.values())
    return {address: found[id_] for address, id_ in ids.items() if id_ in found}
