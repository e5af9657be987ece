"""Connects the store to commits, erasure, backups and check-data."""

from mail_app.store import expiry  # noqa: F401 (registers its timer)
from mail_app.store.backups import MAIL_GROUPS
from mail_app.store.checking import MAIL_CHECK
from mail_app.store.erasing import erase_mail_among
from mail_app.store.places import MailPlaces
from nexus_site.accounts.deletion import erasing_items
from nexus_site.core.edit import add_commit_hook
from nexus_site.features.data_checks import add_data_check
from nexus_site.features.row_groups import add_row_groups


def register_store() -> None:
    add_commit_hook(MailPlaces())
    erasing_items.connect(erase_mail_among)
    add_row_groups(MAIL_GROUPS)
    add_data_check(MAIL_CHECK)
