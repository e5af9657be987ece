"""Joins series and their reviews to the store."""

from mail_app.series.regrouping import forget_discussion, group_arrivals
from mail_app.series.reviews import update_reviews
from mail_app.store.hooks import add_batch_hook, add_expiry_hook, mail_arrived


def register_series() -> None:
    add_batch_hook(group_arrivals)
    add_expiry_hook(forget_discussion)
    mail_arrived.connect(update_reviews)
