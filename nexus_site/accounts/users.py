"""The repository of users: their records, the directory of names and the set of admins."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.accounts.user import MAX_NAME_LENGTH, User, folded
from nexus_site.core.connection import table
from nexus_site.core.entity import attributes_of, new_id
from nexus_site.core.intents import PENDING
from nexus_site.core.keys import USERS_PARTITION, revision_key, user_key, user_partition
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.revision import SIGN_IN_STAMP, Revision
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.moments import format_moment, utc_now
from nexus_site.store import ABSENT, Check, Delete, Item, Key, Put, Query, Write

SITE_PARTITION = "SITE"
_ADMINS = Key(SITE_PARTITION, "ADMINS")


class Listed(NamedTuple):
    user: User
    counts: Mapping[str, int]
    last_sign_in: datetime | None


def find(user_id: str) -> User | None:
    is_an_id = user_id.isalnum() and len(user_id) <= MAX_NAME_LENGTH
    item = table().get(user_key(user_id)) if is_an_id else None
    return User.model_validate(item) if item else None


def get(user_id: str) -> User:
    if user := find(user_id):
        return user
    raise NotFound("There is no such user.")


def named(name: str) -> User | None:
    is_a_name = name.isprintable() and len(name) <= MAX_NAME_LENGTH
    entry = table().get(_name_key(name)) if is_a_name else None
    return find(entry["userId"]) if entry else None


def find_many(user_ids: Iterable[str]) -> dict[str, User]:
    possible = {each for each in user_ids if each.isalnum() and len(each) <= MAX_NAME_LENGTH}
    items = table().batch_get(map(user_key, possible)).values() if possible else ()
    return {item["id"]: User.model_validate(item) for item in items}


def named_many(names: Iterable[str]) -> list[User]:
    keys = {_name_key(it) for it in names if it.isprintable() and len(it) <= MAX_NAME_LENGTH}
    return list(find_many(entry["userId"] for entry in table().batch_get(keys).values()).values())


def at_verified_emails(emails: Iterable[str]) -> dict[str, User]:
    """By address, in lower case. The user's record decides, and the guard only leads to it."""
    keys = set(map(_email_key, emails))
    guards = table().batch_get(keys).values() if keys else ()
    found = find_many(guard["userId"] for guard in guards).values()
    return {it.email.lower(): it for it in found if _email_key(it.verified_email) in keys}


def among(user_id: str, items: Mapping[Key, Item]) -> User | None:
    """The user from a batch read of `Viewer.keys`, if they may use Nexus."""
    if not all(key in items for key in Viewer.keys(user_id)):
        return None
    user = User.model_validate(items[user_key(user_id)])
    return user if user.is_active else None


def search(words: str, paging: Paging) -> Listing[Listed]:
    """By name. `words` is any part of a name or an e-mail address."""
    query = paging.narrowed(Query(USERS_PARTITION))
    wanted = folded(words)
    page = paging.take(
        (entry["SK"], entry["userId"])
        for entry in table().query_all(query)
        if wanted in folded(entry["name"]) or wanted in folded(entry["email"])
    )
    keys = (key for id_ in page.items for key in (*Viewer.keys(id_), _sign_in_key(id_)))
    items = table().batch_get(keys)
    return Listing([_listed(id_, items) for id_ in page.items if user_key(id_) in items], page.next)


def has_admin() -> bool:
    return table().get(_ADMINS) is not None


@rerun_on_clash
def add(user: User, *also: Write, as_first_admin: bool = False) -> User:
    user = user.changed(version=1)
    if table().get(_name_key(user.name)):
        raise InvalidInput("This name is taken.", "name")
    admins = table().get(_ADMINS)
    if as_first_admin and admins:
        raise InvalidInput("This server has an admin already.")
    writes = [
        Put(_item(user), ABSENT),
        Put(_entry(user), ABSENT),
        Put(Revision().item(user_partition(user.id))),
    ]
    if user.can_administer:
        writes.append(_admins_following(admins, user))
    table().transact([*writes, *also])
    return user


@rerun_on_clash
def change(user_id: str, edit: Callable[[User], User], *also: Write) -> User:
    """`edit` runs again, on what is stored by then, if another change gets in first."""
    before = get(user_id)
    if before.is_being_deleted:
        raise NotFound("This user is being deleted.")
    after, writes = staged(before, edit(before))
    table().transact([*writes, *also, *restamping(user_id)])
    return after


def restamping(user_id: str) -> list[Put]:
    """Goes with each change to the user's record or a session, so that no process keeps its copy.

    Empty for a user who is being deleted, and has no head.
    """
    stored = table().get(revision_key(user_id))
    if stored is None:
        return []
    unchanged = {**Revision.model_validate(stored).unchanged, PENDING: stored.get(PENDING)}
    return [Put(stored | {SIGN_IN_STAMP: new_id()}, unchanged)]


def staged(before: User, after: User) -> tuple[User, Sequence[Write]]:
    """The user as they will be stored, and the writes. Restamp or delete their head with those."""
    after = after.changed(version=before.version + 1, updated_at=utc_now())
    if after.email.lower() != before.email.lower() or after.is_being_deleted:
        after = after.changed(is_email_verified=False)
    writes: list[Write] = [Put(_item(after), {"version": before.version})]
    if after.is_email_verified != before.is_email_verified:
        writes.append(
            _email_guard(after) if after.is_email_verified else Delete(_email_key(before.email))
        )
    if after.email != before.email:
        writes.append(Put(_entry(after)))
    if after.can_administer != before.can_administer:
        writes.append(_admins_following(table().get(_ADMINS), after))
    return after, writes


def unchanged(user: User) -> Check:
    """Makes a write depend on the user being neither signed out, disabled nor deleted since."""
    return Check(user_key(user.id), {"securityStamp": user.security_stamp})


@rerun_on_clash
def record_sign_in(user: User) -> None:
    """Kept apart from the record, whose version would outdate caches and open forms."""
    if get(user.id).security_stamp != user.security_stamp:
        raise InvalidInput("This account changed just now. Sign in again.")
    attributes = {"entityType": "LAST_SIGN_IN", "at": format_moment(utc_now())}
    table().transact([Put(_sign_in_key(user.id).attributes() | attributes), unchanged(user)])


@rerun_on_clash
def remove(user_id: str) -> None:
    """The last step of a deletion. It frees the name."""
    if user := find(user_id):
        entry = Delete(_name_key(user.name), {"userId": user.id})
        table().transact([Delete(user_key(user.id)), entry])


def _listed(user_id: str, items: Mapping[Key, Item]) -> Listed:
    sign_in = items.get(_sign_in_key(user_id))
    return Listed(
        User.model_validate(items[user_key(user_id)]),
        Revision.model_validate(items.get(revision_key(user_id), {})).counts,
        datetime.fromisoformat(sign_in["at"]) if sign_in else None,
    )


def _admins_following(admins: Item | None, user: User) -> Put:
    """All admins are in one item, so two who remove each other at once cannot both succeed."""
    ids = set(admins["userIds"] if admins else ()) - {user.id}
    if user.can_administer:
        ids.add(user.id)
    if not ids:
        raise InvalidInput(f"{user.name} is the last admin. Make someone else an admin first.")
    version = admins["version"] if admins else None
    attributes = {"entityType": "ADMINS", "userIds": ids, "version": (version or 0) + 1}
    return Put(_ADMINS.attributes() | attributes, {"version": version})


def _email_guard(user: User) -> Put:
    key = _email_key(user.email)
    guard = table().get(key)
    if guard and at_verified_emails([user.email]):
        raise InvalidInput("Another account here has verified this address. Remove it there first.")
    item = key.attributes() | {"entityType": "VERIFIED_EMAIL", "userId": user.id}
    return Put(item, {"userId": guard["userId"] if guard else None})


def _email_key(email: str) -> Key:
    return Key(f"EMAIL#{sha256(email.lower().encode()).hexdigest()}", "VERIFIED")


def _item(user: User) -> Item:
    return user_key(user.id).attributes() | {"entityType": user.TYPE} | attributes_of(user)


def _entry(user: User) -> Item:
    """One item both guards the name and lists the user."""
    listed = {"userId": user.id, "name": user.name, "email": user.email}
    return _name_key(user.name).attributes() | {"entityType": "USER_NAME"} | listed


def _sign_in_key(user_id: str) -> Key:
    return Key(user_partition(user_id), "LAST_SIGN_IN")


def _name_key(name: str) -> Key:
    return Key(USERS_PARTITION, f"NAME#{folded(name)}")
