"""The request as the middleware leaves it, for type checking."""

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from nexus_site.core.viewer import Viewer


class PageRequest(HttpRequest):
    htmx: HtmxDetails


class UserRequest(PageRequest):
    viewer: Viewer
