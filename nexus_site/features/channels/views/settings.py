"""Settings → Notifications."""

from http import HTTPStatus

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from nexus_site.accounts import throttle
from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.subnav import settings_pages
from nexus_site.accounts.views.access import require_form_method, user_of
from nexus_site.core.preferences import NoticeTopic
from nexus_site.features.channels import actions, devices, senders
from nexus_site.features.channels.destination import (
    Channel,
    Message,
    NotificationDestination,
    destinations,
)
from nexus_site.features.channels.forms import AddressForm, NtfyForm, PushSubscriptionForm
from nexus_site.features.channels.senders import push, webhook
from nexus_site.lib import mail
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.outbound import OutboundUrl
from nexus_site.lib.sending import NotSent
from nexus_site.web.error_pages import problem
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest

_TOPICS = {
    NoticeTopic.INVITATION: ("Invitations", "user-plus", "Someone invites you to a space."),
    NoticeTopic.MEETING: (
        "Meetings",
        "calendar",
        "You are invited to an event, or a guest answers.",
    ),
    NoticeTopic.ASSIGNMENT: ("Assignments", "square-check", "Someone assigns you a task."),
    NoticeTopic.MENTION: ("Mentions", "user", "A comment names you with @."),
    NoticeTopic.COMMENT: (
        "Comments",
        "message-circle",
        "On your tasks, and where you comment or follow.",
    ),
}


@require_safe
def show_channels(request: UserRequest) -> HttpResponse:
    """List the devices and the other channels, each with how it is doing."""
    user = user_of(request)
    known = {each.id: each for each in destinations.every(request.viewer)}
    signed_in = devices.signed_in_ids(user)
    context = {
        "devices": [each for each in known.values() if each.id in signed_in],
        "this_device": known.get(devices.id_in(request.session) or ""),
        "topics": _TOPICS,
        "push_key": push.public_key(),
        "can_mail": mail.is_configured(),
        "address": user.email,
        "email": known.get(Channel.EMAIL),
        "ntfy": known.get(Channel.NTFY),
        "webhook": known.get(Channel.WEBHOOK),
        "hosts": {id_: _host(each) for id_, each in known.items() if each.url},
    }
    return settings_pages.render(request, "channels/settings.html", context)


@require_POST
def switch_topic(request: UserRequest, topic: str) -> HttpResponse:
    """Hear of one sort of other people's doings, or mute it."""
    if topic not in _TOPICS:
        raise NotFound
    viewer, is_on = request.viewer, "is_on" in request.POST
    others = [each for each in viewer.preferences.muted_topics if each != topic]
    change_preferences(viewer, muted_topics=others if is_on else [*others, topic])
    return saved(request, f"{_TOPICS[NoticeTopic(topic)][0]} are {'on' if is_on else 'muted'}")


@require_POST
def add_device(request: UserRequest) -> HttpResponse:
    """Send pushes to the browser that asks. A renewal never brings back a removed device."""
    if "is_renewal" in request.POST:
        devices.check_renewable(request.viewer, request.session)
    form = PushSubscriptionForm(request.POST)
    if not form.is_valid():
        raise InvalidInput(str(next(iter(form.errors.values()))[0]))
    name = devices.name_from(request.headers.get("User-Agent", ""))
    subscription = form.cleaned_data | {"device_name": name}
    devices.add(request.viewer, user_of(request), request.session, **subscription)
    return saved(request, "Notifications are on for this device")


@require_POST
def set_up_email(request: UserRequest) -> HttpResponse:
    """Switch e-mail on for the first time."""
    if not (mail.is_configured() and user_of(request).email):
        raise InvalidInput("E-mail needs a mail server, and an address on your account.")
    actions.set_up(request.viewer, Channel.EMAIL)
    return saved(request, "E-mail is on")


@require_form_method
def set_up_ntfy(request: UserRequest) -> HttpResponse:
    """Ask for a topic."""
    known = destinations.find(request.viewer, Channel.NTFY)
    form = NtfyForm(request.POST or None, initial=_readable(known))
    if form.is_valid():
        actions.set_up(request.viewer, Channel.NTFY, **form.cleaned_data)
        return saved(request, "ntfy saved")
    return _dialog(request, Channel.NTFY, form, known)


@require_form_method
def set_up_webhook(request: UserRequest) -> HttpResponse:
    """Ask for an address. The signing secret is made once, and outlives a change of address."""
    known = destinations.find(request.viewer, Channel.WEBHOOK)
    form = AddressForm(request.POST or None, initial=_readable(known))
    if form.is_valid():
        secret = _readable(known).get("secret") or webhook.new_secret()
        actions.set_up(request.viewer, Channel.WEBHOOK, secret=secret, **form.cleaned_data)
        return saved(request, "Webhook saved")
    return _dialog(request, Channel.WEBHOOK, form, known)


@require_POST
def switch(request: UserRequest, destination_id: str) -> HttpResponse:
    """Switch a destination on or off, and keep its settings."""
    destination = actions.switch(request.viewer, destination_id, "is_on" in request.POST)
    return saved(request, f"{destination.name} is {'on' if destination.is_on else 'off'}")


@require_POST
def remove(request: UserRequest, destination_id: str) -> HttpResponse:
    """Forget a destination."""
    destination = destinations.get(request.viewer, destination_id)
    actions.remove(request.viewer, destination.id)
    return saved(request, f"{destination.name} removed")


@require_POST
def send_test(request: UserRequest, destination_id: str) -> HttpResponse:
    """Send at once and not through the worker, so that the answer can hold the outcome."""
    viewer = request.viewer
    destination = destinations.get(viewer, destination_id)
    throttle.spend(throttle.for_test_message(viewer.user_id))
    try:
        senders.send(user_of(request), destination, Message.for_testing())
    except NotSent as failure:
        if isinstance(failure, push.Unsubscribed):
            devices.drop_lapsed(viewer, destination.id)
        else:
            reason = failure.message
            actions.record_failure(viewer, destination.id, reason, will_retry=False, announce=False)
        response = problem(request, HTTPStatus.BAD_REQUEST, f"The test failed. {failure.message}")
        return trigger_client_event(response, "nexus:refresh")
    actions.record_success(viewer, destination.id)
    return saved(request, f"Test sent to {destination.name}")


def _host(destination: NotificationDestination) -> str:
    if destination.lacks_secrets:
        return "Its address needs entering again."
    return OutboundUrl.parse(destination.url).authority


def _readable(known: NotificationDestination | None) -> dict[str, str]:
    return {"url": known.url, "secret": known.secret} if known and not known.lacks_secrets else {}


def _dialog(
    request: UserRequest, channel: Channel, form: AddressForm, known: NotificationDestination | None
) -> HttpResponse:
    context = {"form": form, "channel": channel, "destination": known}
    behind = reverse("channels:settings")
    return render_dialog(request, "channels/set_up.html", context, behind=behind)
