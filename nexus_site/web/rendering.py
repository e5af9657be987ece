"""Renders a template as markup that another template can print."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.safestring import SafeString
from markupsafe import Markup

SPRITE = "vendor/lucide-1.94.0/icons.svg"


def render_html(
    template: str, context: Mapping[str, Any], request: HttpRequest | None = None
) -> SafeString:
    # Django's Jinja2 back end adds to the context that it is given, and returns plain text.
    return SafeString(render_to_string(template, dict(context), request))


@cache
def icon(name: str, classes: str = "") -> Markup:
    markup = Markup('<svg class="{}" aria-hidden="true"><use href="{}#{}"/></svg>')
    return markup.format(f"icon {classes}".strip(), static(SPRITE), name)
