"""Which calendar addresses lead to which users."""

from collections.abc import Collection

from calendar_app.kept_lines.guests import Attendee, local_address, user_id_in
from nexus_site.accounts import users
from nexus_site.accounts.user import User
from nexus_site.core.viewer import Viewer


def as_attendee(viewer: Viewer) -> Attendee:
    return Attendee.of_user(viewer.user_id, users.get(viewer.user_id).name)


def addresses_of(viewer: Viewer) -> frozenset[str]:
    """Those that are proven to be the user's."""
    return _with_email(viewer, users.get(viewer.user_id).verified_email)


def claimed_addresses_of(viewer: Viewer) -> frozenset[str]:
    """With their account's e-mail address. That finds them among guests, and proves nothing."""
    return _with_email(viewer, users.get(viewer.user_id).email)


def _with_email(viewer: Viewer, email: str) -> frozenset[str]:
    return frozenset(
        {local_address(viewer.user_id), *([f"mailto:{email.lower()}"] if email else ())}
    )


def users_at(addresses: Collection[str]) -> dict[str, User]:
    """For those of the addresses that are proven to be a user's."""
    ids = {address: id_ for address in addresses if (id_ := user_id_in(address))}
    found = users.find_many(ids.values())
    others = (it for it in addresses if it.startswith("mailto:") and it not in ids)
    verified = users.at_verified_emails(each.removeprefix("mailto:") for each in others)
    return {
        **{f"mailto:{email}": user for email, user in verified.items() if user.is_active},
        **{address: found[id_] for address, id_ in ids.items() if id_ in found},
    }
