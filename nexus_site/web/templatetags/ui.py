"""The tags and filters of docs/front-end.md."""

import secrets
from collections.abc import Iterable
from functools import cache
from typing import Any

from django import forms, template
from django.conf import settings
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from nexus_site.core.entity import Entity
from nexus_site.core.markdown import render_markdown
from nexus_site.core.moments import Moment
from nexus_site.core.tags import tag_key
from nexus_site.web import formats
from nexus_site.web.checklists import tickable
from nexus_site.web.links import with_links
from nexus_site.web.panel_sections import sections_for
from nexus_site.web.reversing import url_of

SPRITE = "vendor/lucide-1.94.0/icons.svg"

register = template.Library()
register.filter("markdown", render_markdown)
register.filter(formats.clock)
register.filter(formats.day)
register.filter(formats.full_day)
register.filter(formats.when)
register.filter(formats.stamp)
register.filter(formats.duration)
register.simple_tag(tickable)
register.simple_tag(url_of, name="fixed_url")


@register.filter
def in_order(words: Iterable[str]) -> list[str]:
    return sorted(words, key=str.casefold)


@register.filter
def is_tag(tag: str, other: str | None) -> bool:
    return tag_key(tag) == tag_key(other or "")


@register.simple_tag
def sprite() -> str:
    return static(SPRITE)


@cache
def _icon(name: str, classes: str) -> SafeString:
    markup = '<svg class="{}" aria-hidden="true"><use href="{}#{}"/></svg>'
    return format_html(markup, f"icon {classes}".strip(), sprite(), name)


@register.simple_tag
def icon(name: str, classes: str = "") -> SafeString:
    return _icon(name, classes)


@register.simple_tag
def csrf_cookie_name() -> str:
    return str(settings.CSRF_COOKIE_NAME)


@register.simple_tag(takes_context=True)
def panel_sections(
    context: template.Context, entity: Entity, recurrence_id: Moment | None = None
) -> SafeString:
    sections = sections_for(context["account"], entity, recurrence_id)
    return format_html_join("", "{}", ((section,) for section in sections))


@register.simple_tag(takes_context=True)
def linked(context: template.Context, html: SafeString, entity: Entity | None = None) -> SafeString:
    """An item's rendered Markdown, with its links as pills."""
    return with_links(context["account"], html, entity or None)


@register.inclusion_tag("shared/field.html")
def field(bound_field: forms.BoundField) -> dict[str, Any]:
    is_check = isinstance(bound_field.field.widget, forms.CheckboxInput)
    return {"field": bound_field, "is_check": is_check}


@register.inclusion_tag("shared/form_state.html")
def form_state(form: forms.BaseForm | None = None) -> dict[str, Any]:
    """What goes first in every form that posts. Django adds the CSRF token to this context."""
    return {"form": form, "request_key": secrets.token_urlsafe(16)}
