"""Joins series and their reviews to the store."""

from mail_app.series.following import follow_revisions
from mail_app.series.regrouping import group_arrivals, group_remains
from mail_app.series.reviews import update_reviews
from mail_app.store.hooks import add_batch_hook, add_removal_hook, mail_arrived


def register_series() -> None:
    add_batch_hook(group_arrivals)
    add_removal_hook(group_remains)
    mail_arrived.connect(update_reviews)
    mail_arrived.connect(follow_revisions)
