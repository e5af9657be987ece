"""How much each user may keep in files. An admin sets it; the revision counts what is used."""

from collections.abc import Iterable
from typing import NamedTuple

from django.template.defaultfilters import filesizeformat

from nexus_site.core.connection import table
from nexus_site.core.keys import user_partition
from nexus_site.core.viewer import Viewer
from nexus_site.features.files.repository import HELD_BYTES
from nexus_site.lib.errors import TooLarge
from nexus_site.store import Delete, Key, Put, Write

FIRST_DEFAULT_BYTES = 2 * 2**30
_OWN = "FILE_QUOTA"
_DEFAULT = Key("SITE", "FILE_QUOTA")


class OverQuota(TooLarge):
    pass


class Usage(NamedTuple):
    """In bytes. Deleted files count for as long as they can be brought back."""

    used: int
    quota: int


def usage_of(viewer: Viewer) -> Usage:
    own = viewer.key(_OWN)
    found = viewer.fetch([own, _DEFAULT])
    item = found.get(own) or found.get(_DEFAULT)
    quota = int(item["bytes"]) if item else FIRST_DEFAULT_BYTES
    return Usage(viewer.revision.count(HELD_BYTES), quota)


def refuse_if_over_quota(viewer: Viewer, more_bytes: int) -> None:
    used, quota = usage_of(viewer)
    if quota == 0:
        raise OverQuota("An admin has turned files off for this account.", "file")
    if used + more_bytes > quota:
        raise OverQuota(
            f"There is no room for this file: you have used {filesizeformat(used)} of"
            f" {filesizeformat(quota)}. Delete files and empty the trash, or ask an admin for"
            " more room.",
            "file",
        )


def default_quota() -> int:
    item = table().get(_DEFAULT)
    return int(item["bytes"]) if item else FIRST_DEFAULT_BYTES


def own_quotas(user_ids: Iterable[str]) -> dict[str, int]:
    """For those of the users who do not have the default."""
    owners = {_own_key(user_id): user_id for user_id in user_ids}
    return {owners[key]: int(item["bytes"]) for key, item in table().batch_get(owners).items()}


def setting_default(size: int) -> Write:
    return _put(_DEFAULT, size)


def setting_own(user_id: str, size: int | None) -> Write:
    """None gives the user the default again."""
    return Delete(_own_key(user_id)) if size is None else _put(_own_key(user_id), size)


def _put(key: Key, size: int) -> Put:
    return Put(key.attributes() | {"entityType": "FILE_QUOTA", "bytes": size})


def _own_key(user_id: str) -> Key:
    return Key(user_partition(user_id), _OWN)
