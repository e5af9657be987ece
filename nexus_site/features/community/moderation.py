"""Users report what they are shown, and the admin hides it or lets it stand."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from django.dispatch import Signal

from nexus_site.accounts import admin_log, users
from nexus_site.accounts.admin_log import AdminAction
from nexus_site.accounts.rate_limit import allowances
from nexus_site.core.connection import table
from nexus_site.core.entity import Value, attributes_of
from nexus_site.core.viewer import Viewer
from nexus_site.features.community import keys
from nexus_site.lib.errors import NotFound
from nexus_site.lib.fields import Instant, plain_text
from nexus_site.store import Delete, Key, Put, Query

MAX_REASON_LENGTH = 500
_EXCERPT_LENGTH = 500
# A report quotes a user, so it must not outlive their account by long.
_KEPT_FOR = timedelta(days=90)
_MOST_READ = 1000

# Sent with `item_type` and `item_id` once the admin has hidden it. A crash can come between.
item_hidden = Signal()


class Reported(Value):
    """An item, a comment or a person, as the reporter saw it. The admin may not be shown it."""

    type: str
    id: str
    label: str
    owner_name: str
    url: str
    excerpt: str = ""


class Complaint(Value):
    about: Reported
    reporter_name: str
    reason: str
    at: Instant


class OpenCase(NamedTuple):
    about: Reported
    complaints: list[Complaint]


def file_report(viewer: Viewer, about: Reported, reason: str) -> None:
    """A second report of the same thing replaces the user's first."""
    allowances.spend(viewer.user_id)
    complaint = Complaint(
        about=about.changed(excerpt=about.excerpt[:_EXCERPT_LENGTH]),
        reporter_name=users.get(viewer.user_id).name,
        reason=plain_text(reason)[:MAX_REASON_LENGTH],
        at=viewer.now,
    )
    row = {"entityType": "REPORT", "ttl": int((viewer.now + _KEPT_FOR).timestamp())}
    key = keys.report_key(about.id, viewer.user_id)
    table().put(key.attributes() | row | attributes_of(complaint))


def open_cases() -> list[OpenCase]:
    """The most reported first."""
    rows = table().query_all(Query.prefix(keys.REPORTS_PARTITION, keys.REPORT_PREFIX))
    complaints = map(Complaint.model_validate, islice(rows, _MOST_READ))
    groups = (list(group) for _, group in groupby(complaints, attrgetter("about.id")))
    cases = [OpenCase(max(each, key=attrgetter("at")).about, each) for each in groups]
    return sorted(cases, key=lambda case: -len(case.complaints))


def reported(subject_id: str) -> Reported:
    for row in table().query_all(_reports_of(subject_id)):
        return Complaint.model_validate(row).about
    raise NotFound("This report has been dealt with.")


def hidden_things() -> list[Reported]:
    rows = table().query_all(Query.prefix(keys.REPORTS_PARTITION, keys.HIDING_PREFIX))
    return [Reported.model_validate(row["about"]) for row in islice(rows, _MOST_READ)]


def is_hidden(subject_id: str) -> bool:
    return table().get(keys.hidden_key(subject_id)) is not None


def hide(admin_name: str, about: Reported) -> None:
    """Its owner keeps it, and is shown that nobody else sees it."""
    listed = {"entityType": "HIDING", "about": attributes_of(about.changed(excerpt=""))}
    table().transact(
        [
            Put(keys.hidden_key(about.id).attributes() | {"entityType": "HIDDEN"}),
            Put(keys.hiding_key(about.id).attributes() | listed),
            admin_log.record(admin_name, AdminAction.HID_REPORTED, about.owner_name),
        ]
    )
    item_hidden.send(Reported, item_type=about.type, item_id=about.id)
    close_reports(about.id)


def show_again(admin_name: str, subject_id: str) -> None:
    row = table().get(keys.hiding_key(subject_id))
    if row is None:
        raise NotFound("This is no longer hidden.")
    logged = admin_log.record(admin_name, AdminAction.SHOWED_AGAIN, row["about"]["ownerName"])
    table().transact([*map(Delete, hiding_keys(subject_id)), logged])


def hiding_keys(subject_id: str) -> Iterable[Key]:
    return keys.hidden_key(subject_id), keys.hiding_key(subject_id)


def close_reports(subject_id: str) -> None:
    for row in table().query_all(_reports_of(subject_id)):
        table().delete(Key.of(row))


def _reports_of(subject_id: str) -> Query:
    return Query.prefix(*keys.report_key(subject_id[:200]))
