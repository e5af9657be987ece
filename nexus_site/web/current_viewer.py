"""Whose request is being answered, for widgets, to which Django passes no request."""

from contextvars import ContextVar

from django.http import HttpRequest

from nexus_site.core.viewer import Viewer

current_request: ContextVar[HttpRequest | None] = ContextVar("request", default=None)


def current_viewer() -> Viewer | None:
    return getattr(current_request.get(), "viewer", None)
