"""Joins series and MAINTAINERS files to the store and to imports."""

from mail_app.series.regrouping import forget_discussion, group_arrivals
from mail_app.store.hooks import add_batch_hook, add_expiry_hook


def register_series() -> None:
    add_batch_hook(group_arrivals)
    add_expiry_hook(forget_discussion)
