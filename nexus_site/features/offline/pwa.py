"""What a browser needs to install Nexus. None of it is personal."""

from functools import cache
from pathlib import PurePath

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

from nexus_site.web.pages import render_bare
from nexus_site.web.request import PageRequest

_CANVAS = "#f5f4f1"
_ICONS = [("192", 192, "any"), ("512", 512, "any"), ("maskable", 512, "maskable")]


@login_not_required
@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    """The web app manifest."""
    icons = [
        {
            "src": static(f"icons/{name}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for name, size, purpose in _ICONS
    ]
    described = {
        "id": "/",
        "name": "Nexus",
        "short_name": "Nexus",
        "description": "Your calendar, tasks, reminders and notes.",
        "lang": "en",
        "start_url": "/",
        "scope": "/",
        "display": "standalone",
        "theme_color": _CANVAS,
        "background_color": _CANVAS,
        "icons": icons,
        "shortcuts": [
            {"name": name, "url": reverse(route), "icons": icons[:1]}
            for name, route in settings.MANIFEST_SHORTCUTS.items()
        ],
        # A GET would put the text in access logs, and cap it at the length of an address.
        "share_target": {
            "action": reverse(settings.SHARE_ROUTE),
            "method": "POST",
            "enctype": "multipart/form-data",
            "params": {
                "title": "title",
                "text": "text",
                "url": "url",
                "files": [{"name": "files", "accept": ["*/*"]}],
            },
        },
    }
    return JsonResponse(described, content_type="application/manifest+json")


@login_not_required
@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, since a worker's address bounds its scope."""
    context = {"files": _static_files(), "share_route": settings.SHARE_ROUTE}
    return render(request, "offline/sw.js", context, content_type="text/javascript; charset=utf-8")


@login_not_required
@require_safe
def unreachable(request: PageRequest) -> HttpResponse:
    """What the worker shows offline when it holds nobody's pages."""
    return render_bare(request, "offline/unreachable.html", {"messages": ()})


@cache
def _static_files() -> list[str]:
    """Whatever a page may ask for, including the modules that load on demand."""
    found = (
        PurePath(path) for finder in finders.get_finders() for path, _ in finder.list(["LICENSE"])
    )
    # Of the many builds that django-htmx ships, pages load one.
    ours = [path.as_posix() for path in found if path.parts[0] != "django_htmx"]
    return sorted([*ours, "django_htmx/htmx-2.min.js"])
