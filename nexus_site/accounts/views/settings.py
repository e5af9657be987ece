"""A user's preferences, e-mail address and password."""

from contextlib import suppress

from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from nexus_site.accounts import password_links, passwords, reset_mail, users, verification
from nexus_site.accounts.app_switches import switch_app
from nexus_site.accounts.forms import (
    ChangePasswordForm,
    CurrentPasswordForm,
    EmailForm,
    PreferencesForm,
)
from nexus_site.accounts.models import Principal
from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.subnav import settings_pages
from nexus_site.accounts.views.access import require_form_method, user_of
from nexus_site.lib.errors import Refusal
from nexus_site.reads.destinations import calendar_names
from nexus_site.web.optional_apps import optional_apps
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest


@require_form_method
def preferences(request: UserRequest) -> HttpResponse:
    """Change the time zone, the look and the defaults for new events."""
    user = user_of(request)
    form = PreferencesForm(request.POST or None, user, calendar_names(request.viewer))
    if form.is_valid():
        with form.catching_refusals():
            change_preferences(request.viewer, user.version, **form.changes)
            return saved(request, "Preferences saved")
    return settings_pages.render(request, "accounts/settings/preferences.html", {"form": form})


@require_form_method
def apps(request: UserRequest) -> HttpResponse:
    """List the optional apps, or switch the `app` on or off."""
    if request.method == "POST":
        name, is_on = request.POST.get("app", ""), "is_on" in request.POST
        switch_app(request.viewer, name, is_on=is_on)
        outcome = "on" if is_on else "off. Nothing was deleted"
        return saved(request, f"{optional_apps()[name].label} switched {outcome}")
    context = {"apps": optional_apps().values(), "viewer": request.viewer}
    return settings_pages.render(request, "accounts/settings/apps.html", context)


@require_form_method
def email(request: UserRequest) -> HttpResponse:
    """Change the address. Whoever has it can reset the password, so this asks for the password."""
    user = user_of(request)
    form, proof = EmailForm(request.POST or None, user), CurrentPasswordForm(request)
    if proof.is_valid() and form.is_valid():
        with form.catching_refusals():
            address = form.cleaned_data["email"]
            after = users.change(
                user.id, lambda now: now.at_version(user.version).changed(email=address)
            )
            password_links.revoke_all(user.id)
            # Where no link can be sent, the page says why.
            with suppress(Refusal):
                verification.ask_for_link(after)
                return saved(request, "E-mail address saved. A link to verify it is on its way.")
            return saved(request, "E-mail address saved" if address else "E-mail address removed")
    context = {
        "form": form,
        "proof": proof,
        "account": user,
        "can_mail_reset": reset_mail.is_available(),
    }
    return settings_pages.render(request, "accounts/settings/email.html", context)


@require_POST
def send_email_link(request: UserRequest) -> HttpResponse:
    """Mail the link that verifies the address."""
    verification.ask_for_link(user := user_of(request))
    return saved(request, f"A link is on its way to {user.email}")


@require_form_method
def verify_email(request: UserRequest) -> HttpResponse:
    """Opening the link changes nothing. Only its own user, signed in, can confirm it."""
    user, token = user_of(request), request.GET.get("token", "")
    verification.check_link(user, token)
    if request.method == "POST":
        verification.confirm(user.id, token)
        return saved(request, "E-mail address verified", page=reverse("settings-email"))
    return settings_pages.render(request, "accounts/settings/verify_email.html", {"account": user})


@require_form_method
def password(request: UserRequest) -> HttpResponse:
    """Change the password, which ends every session but this one."""
    form, proof = ChangePasswordForm(request.POST or None), CurrentPasswordForm(request)
    if proof.is_valid() and form.is_valid():
        with form.catching_refusals():
            chosen, ends_tokens = form.cleaned_data["password"], form.cleaned_data["ends_tokens"]
            user = passwords.set_password(user_of(request), chosen, ends_tokens=ends_tokens)
            update_session_auth_hash(request, Principal.of(user))
            ended = "Other browsers, devices and tokens" if ends_tokens else "Other browsers"
            return saved(request, f"Password changed. {ended} are signed out.")
    context = {"form": form, "proof": proof}
    return settings_pages.render(request, "accounts/settings/password.html", context)
