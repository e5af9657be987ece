"""Subscribing from the sidebar, and the status in a subscription's dialog."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods
from django_htmx.http import trigger_client_event

from calendar_app.forms.calendars import SubscribeForm
from calendar_app.repositories import calendars
from calendar_app.subscriptions import actions
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest


@require_http_methods(["GET", "POST"])
def subscribe(request: UserRequest) -> HttpResponse:
    """Subscribe to a calendar at an address."""
    form = SubscribeForm(request.POST or None).with_spaces(request.viewer)
    if form.is_valid():
        with form.catching_refusals():
            actions.subscribe(request.viewer, **form.chosen)
            return saved(request, "Subscribed. Fetching its events…")
    behind = reverse("calendar:home")
    return render_dialog(request, "calendar/subscribe.html", {"form": form}, behind=behind)


@require_http_methods(["GET", "POST"])
def refresh(request: UserRequest, calendar_id: str) -> HttpResponse:
    """Start a refresh, or say how it is going. The form around the status stays as it is."""
    is_start = request.method == "POST"
    status = (actions.refresh_now if is_start else actions.status_of)(request.viewer, calendar_id)
    if not request.htmx:
        return redirect("calendar:edit", calendar_id)
    calendar = calendars.get(request.viewer, calendar_id)
    context = {"viewer": request.viewer, "calendar": calendar, "status": status}
    response = render(request, "calendar/subscription_status.html", context)
    return trigger_client_event(response, "nexus:refresh") if is_start else response
