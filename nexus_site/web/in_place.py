"""A few fields of an edit form, drawn where their value stood. `static/js/in-place.js` asks so."""

from collections.abc import Mapping
from typing import Any

from django.utils.safestring import SafeString

from nexus_site.web.forms import Composed, EditForm
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest


def in_place_form(request: UserRequest, context: Mapping[str, Any]) -> SafeString | None:
    """None unless `only` names fields of the context's form. Any other with a fault shows too."""
    form, only = context.get("form"), (request.POST or request.GET).get("only", "").split()
    if not (only and request.htmx and isinstance(form, EditForm)):
        return None
    wanted = (*only, *form.needed_beside(only), *form.errors)
    names = dict.fromkeys(name for name in wanted if name in form.fields)
    if not names:
        return None
    shown = [form[name] for name in names]
    follows = (name for field in shown if isinstance(field, Composed) for name in field.follows)
    parts = {"shown": shown, "followed": [form[name] for name in follows if name not in names]}
    return render_html("shared/in_place.html", {**context, **parts}, request)
