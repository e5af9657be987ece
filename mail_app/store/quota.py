"""How much mail a list, a user and a shared space may keep."""

from django.template.defaultfilters import filesizeformat

from mail_app.store.partitions import head_key
from mail_app.store.places import pointers_in
from nexus_site.core.connection import table
from nexus_site.core.viewer import Viewer
from nexus_site.features.files.quota import OverQuota, Usage, usage_of
from nexus_site.lib.errors import TooLarge

MAX_LIST_MESSAGES = 1_000_000


def mail_usage(here: Viewer) -> Usage:
    """Mail has as much room as files have, apart from theirs. Lists in the trash count."""
    heads = table().batch_get(head_key(each["storeId"]) for each in pointers_in(here))
    return Usage(sum(each["size"] for each in heads.values()), usage_of(here).quota)


def refuse_if_full(here: Viewer, message_count: int, more_bytes: int) -> None:
    if message_count > MAX_LIST_MESSAGES:
        raise TooLarge(
            f"A list holds at most {MAX_LIST_MESSAGES:,} messages. Let its old mail expire, or"
            " use another list."
        )
    used, quota = mail_usage(here)
    if used + more_bytes > quota:
        who = "the shared space has" if here.partition.is_shared else "you have"
        raise OverQuota(
            f"There is no room for more mail: {who} used {filesizeformat(used)} of"
            f" {filesizeformat(quota)}. Let old mail expire, delete a list and empty the trash, or"
            " ask an admin for more room."
        )
