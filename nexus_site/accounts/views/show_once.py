"""Showing a token or a link, once."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django_htmx.http import trigger_client_event

from nexus_site.web.pages import render_dialog
from nexus_site.web.request import UserRequest


def show_once(
    request: UserRequest, template: str, context: Mapping[str, Any], *, behind: str
) -> HttpResponse:
    """The secret is in this answer alone, so it stays open while the list behind it refreshes."""
    response = render_dialog(request, template, context, behind=reverse(behind))
    return trigger_client_event(response, "nexus:refresh")


def full_url(request: HttpRequest, path: str) -> str:
    """Show this only to the person who asked, since it can rest on their Host header."""
    return f"{settings.NEXUS_URL}{path}" if settings.NEXUS_URL else request.build_absolute_uri(path)
