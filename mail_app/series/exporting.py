"""What an export keeps beside a list for its owner: their reviews, and who they are on it."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from pydantic import Field, ValidationError

from mail_app.mailing_list import MailingList
from mail_app.series.needs import MailIdentity, set_identity
from mail_app.series.reviews import SeriesReview, adopt_review, stored_reviews
from mail_app.store.rows import KEY
from nexus_site.core.entity import Value
from nexus_site.core.viewer import Viewer
from nexus_site.features.export.exporter import Extras
from nexus_site.features.export.item_import import remapped
from nexus_site.features.imports.records import Ids
from nexus_site.lib.errors import InvalidInput

_MAX_REVIEWS = 10_000
_MAX_TEXT = 2000
_MAX_MINUTES = 10**6


class _OwnExtras(Value):
    reviews: tuple[SeriesReview, ...] = Field(default=(), max_length=_MAX_REVIEWS)
    identity: MailIdentity = MailIdentity()


def own_extras(viewer: Viewer, mailing_list: MailingList) -> dict[str, Any]:
    reviews, identity = stored_reviews(viewer, mailing_list), MailIdentity.of(viewer)
    return {"reviews": [asdict(it) for it in reviews[:_MAX_REVIEWS]], "identity": asdict(identity)}


def import_own_extras(viewer: Viewer, mailing_list: MailingList, extras: Extras, ids: Ids) -> None:
    """What is damaged is left out, and what the user has here already stays."""
    with suppress(ValidationError, InvalidInput):
        own = _OwnExtras.model_validate(extras)
        for review in filter(_is_sound, own.reviews):
            if task_id := ids.of(review.task_id):
                # The task's description has had its link changed in the same way.
                summary = remapped(review.summary, ids, viewer.user_id)
                adopted = replace(review, task_id=task_id, summary=summary)
                adopt_review(viewer, mailing_list, adopted)
        if MailIdentity.of(viewer) == MailIdentity() != own.identity:
            names = [each[:_MAX_TEXT] for each in own.identity.subsystems]
            set_identity(viewer, "\n".join(own.identity.addresses), names)


def _is_sound(review: SeriesReview) -> bool:
    return (
        all(map(KEY.fullmatch, (review.key, review.revision_key)))
        and max(len(review.title), len(review.summary)) <= _MAX_TEXT
        and 0 <= review.spent <= review.minutes <= _MAX_MINUTES
    )
