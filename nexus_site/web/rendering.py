"""Renders a template as markup that another template can print."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString


def render_html(
    template: str, context: Mapping[str, Any], request: HttpRequest | None = None
) -> SafeString:
    # Django's Jinja2 back end adds to the context that it is given, and returns plain text.
    return SafeString(render_to_string(template, dict(context), request))
