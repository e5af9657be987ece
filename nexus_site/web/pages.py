"""One URL serves a whole page or one region of it, as htmx asks. See docs/front-end.md."""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from html import unescape
from http import HTTPStatus
from typing import Any, Literal
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.urls import resolve, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import slugify
from django_htmx.http import reswap, retarget, trigger_client_event
from django_htmx.middleware import HtmxDetails

from nexus_site.core.entity import Entity, Shareable
from nexus_site.web.in_place import in_place_form
from nexus_site.web.offers import offer_for
from nexus_site.web.optional_apps import stylesheets_for
from nexus_site.web.rendering import render_html
from nexus_site.web.request import PageRequest, UserRequest
from nexus_site.web.shared_look import read_only
from nexus_site.web.sidebar import sidebar_for, stepping_parts

Context = Mapping[str, Any]

_shell_parts: dict[str, None] = {}


@dataclass(frozen=True)
class Overlay:
    """A panel or a dialog, to be shown over a page that is loaded whole."""

    region: Literal["panel", "dialog"]
    html: str
    url: str

    @property
    def title(self) -> str:
        """What a panel calls itself, which then names the whole page. A dialog does not."""
        found = re.search(r'<div [^>]*data-title="([^"]*)"', self.html)
        return unescape(found[1]) if found and self.region == "panel" else ""


def add_to_shell(template: str) -> None:
    """Include an app's template at the end of every signed-in page. Call it in `ready`."""
    _shell_parts[template] = None


def render_page(request: UserRequest, template: str, context: Context) -> HttpResponse:
    """Render a template that extends page.html: in the shell, or as the main region alone."""
    is_partial = request.htmx.target == "main"
    # A step to the next week, from a page that is still current, changes little of the sidebar.
    shown = f"{request.viewer.change_count}.{request.viewer.user_version}"
    is_step = is_partial and request.headers.get("Nexus-Step-From") == shown
    shell = {
        "layout": f"layouts/{'step' if is_step else 'main' if is_partial else 'shell'}.html",
        "shell_parts": _shell_parts,
        "stylesheets": stylesheets_for(request.viewer.preferences),
        "offline_add_types": settings.OFFLINE_ADD_TYPES,
        "page_id": slugify(template),
        "viewer": request.viewer,
        "sidebar": stepping_parts(request) if is_step else sidebar_for(request),
        "overlay": getattr(request, "overlay", None),
    }
    return render(request, template, {**shell, **context}, status=_status(request, context))


def render_bare(request: PageRequest, template: str, context: Context) -> HttpResponse:
    """Render a template that extends bare.html, for someone who is not signed in."""
    return render(request, template, context, status=_status(request, context))


def render_panel(
    request: UserRequest, template: str, context: Context, *, behind: str
) -> HttpResponse:
    """Render a template that extends panel.html. A full load shows it beside the page `behind`.

    It says who shares the context's first entity, or the space named by `shared_space_id`.
    """
    if fields := in_place_form(request, context):
        return HttpResponse(fields, status=_status(request, context))
    about = next((each for each in context.values() if isinstance(each, Entity)), None)
    space_id = about.shared_space_id if isinstance(about, Shareable) else None
    return _render_overlay(
        request, "panel", template, {"shared_space_id": space_id, **context}, behind
    )


def render_dialog(
    request: UserRequest, template: str, context: Context, *, behind: str
) -> HttpResponse:
    """Render a template that extends dialog.html. A full load shows it over the page `behind`."""
    return _render_overlay(request, "dialog", template, context, behind)


def saved(
    request: UserRequest,
    message: str = "",
    *,
    undo: bool = False,
    panel: str | None = None,
    close_panel: bool = False,
    page: str | None = None,
    about: Entity | None = None,
) -> HttpResponse:
    """Answer a write. Every open tab refreshes; this one may also go to a `panel` or a `page`.

    `about` is what was saved, for other apps to make an offer about.
    """
    if offer := about and offer_for(request.viewer, about):
        message = f"{message}. {offer.reason}"
    if not request.htmx:
        if message:
            messages.success(request, message)
        return HttpResponseRedirect(panel or page or _came_from(request, close_panel), status=303)
    response = HttpResponse(status=HTTPStatus.NO_CONTENT)
    if message:
        undo_id = request.viewer.undo_id if undo else None
        undo_url = reverse("undo", args=[undo_id]) if undo_id else None
        button = {"offer": {"label": offer.label, "url": offer.url}} if offer else {}
        toast = {"message": message, "undo": undo_url, **button}
        trigger_client_event(response, "nexus:toast", toast)
    following = {"panel": panel, "closePanel": close_panel, "page": page}
    return trigger_client_event(response, "nexus:saved", following)


def _render_overlay(
    request: UserRequest,
    region: Literal["panel", "dialog"],
    template: str,
    context: Context,
    behind: str,
) -> HttpResponse:
    with read_only(not request.viewer.role_in(context.get("shared_space_id")).can_edit):
        html = render_html(template, {"viewer": request.viewer, **context}, request)
    if request.htmx:
        response = reswap(retarget(HttpResponse(html), f"#{region}"), "innerHTML")
    else:
        response = _page_behind(request, behind, Overlay(region, html, request.get_full_path()))
    response.status_code = _status(request, context)
    return response


def _page_behind(request: UserRequest, url: str, overlay: Overlay) -> HttpResponse:
    return _answer_of(request, url, {}, overlay=overlay)


def region_at(request: UserRequest, url: str, region: str) -> HttpResponse:
    """What htmx would get for one of the user's own pages, uncompressed."""
    headers = {"HTTP_HX_REQUEST": "true", "HTTP_HX_TARGET": region, "HTTP_ACCEPT_ENCODING": ""}
    return _answer_of(request, url, headers | {"HTTP_IF_NONE_MATCH": ""})


def _answer_of(
    request: UserRequest, url: str, headers: Mapping[str, str], **attributes: object
) -> HttpResponse:
    """Call the view of another URL, as though the browser had asked for it."""
    parts = urlsplit(url)
    inner = copy(request)
    inner.method, inner.path, inner.path_info = "GET", parts.path, parts.path
    inner.GET, inner.POST = QueryDict(parts.query), QueryDict()
    inner.META = request.META | {"QUERY_STRING": parts.query, **headers}
    vars(inner).pop("headers", None)  # Django derives them from META, once.
    inner.htmx = HtmxDetails(inner)
    inner.resolver_match = match = resolve(parts.path)
    vars(inner).update(attributes)
    response: HttpResponse = match.func(inner, *match.args, **match.kwargs)
    # A CSRF token that only the page used must still get its cookie.
    request.META |= {name: value for name, value in inner.META.items() if "CSRF_" in name}
    return response


def _status(request: PageRequest, context: Context) -> HTTPStatus:
    forms = (value for value in context.values() if isinstance(value, BaseForm))
    is_refused = request.method == "POST" and any(form.errors for form in forms)
    return HTTPStatus.UNPROCESSABLE_ENTITY if is_refused else HTTPStatus.OK


def _came_from(request: PageRequest, is_gone: bool) -> str:
    referrer = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(referrer, {request.get_host()})
    return referrer if is_ours and not is_gone else "/"
