"""Signing in, up and out, and choosing a password by a link."""

from http import HTTPStatus

from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from nexus_site.accounts import anonymous, password_links, registration, reset_mail, throttle, users
from nexus_site.accounts.forms import (
    ForgottenForm,
    JoinForm,
    NewPasswordForm,
    SignInForm,
    WelcomeForm,
)
from nexus_site.accounts.models import Principal
from nexus_site.accounts.registration import add_sample_week
from nexus_site.accounts.user import User
from nexus_site.accounts.views.access import let_in, require_form_method
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound, RateLimited
from nexus_site.web.pages import render_bare
from nexus_site.web.request import PageRequest


@login_not_required
@require_form_method
def sign_in(request: PageRequest) -> HttpResponse:
    """Ask for a name and password, then go on to the page that was wanted."""
    form = SignInForm(request.POST or None)
    if form.is_valid():
        try:
            principal = auth.authenticate(request, **form.cleaned_data)
        except RateLimited as refusal:
            form.add_error(None, refusal.message)
            response = _sign_in_page(request, form)
            response.status_code = HTTPStatus.TOO_MANY_REQUESTS
            response["Retry-After"] = refusal.retry_after_seconds
            return response
        if isinstance(principal, Principal):
            return let_in(request, principal.record, _wanted_page(request))
        form.add_error(None, "The user name or password is wrong, or the account is disabled.")
    return _sign_in_page(request, form)


@login_not_required
@require_POST
def sign_out(request: PageRequest) -> HttpResponse:
    """End this browser's session. The cookie has the next page clear what the browser kept."""
    auth.logout(request)
    response = redirect("login")
    response.set_cookie("signed_out", "1", samesite="Lax")
    return response


@login_not_required
@require_form_method
def forgotten(request: PageRequest) -> HttpResponse:
    """Send a reset link, without telling whether the account exists."""
    if not reset_mail.is_available():
        raise Http404
    form = ForgottenForm(request.POST or None)
    if form.is_valid():
        name = form.cleaned_data["username"]
        throttle.spend(throttle.for_reset_mail(name, anonymous.address_of(request)))
        reset_mail.ask_for(name)
    return render_bare(request, "accounts/forgotten.html", {"form": form})


def _sign_in_page(request: PageRequest, form: SignInForm) -> HttpResponse:
    context = {
        "form": form,
        "has_admin": users.has_admin(),
        "is_sign_up_open": registration.is_sign_up_open(),
        "can_mail_reset": reset_mail.is_available(),
    }
    return render_bare(request, "accounts/sign_in.html", context)


def _wanted_page(request: PageRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours and wanted.isprintable() else "/"


@login_not_required
@require_form_method
def set_up(request: PageRequest, secret: str) -> HttpResponse:
    """Create the first admin, from the link that the server printed."""
    if not registration.is_setup_secret(secret):
        raise NotFound(
            "This set-up link no longer works. Sign in, or if there is no admin yet, start the"
            " server again for a new link."
        )
    form = JoinForm(request.POST or None, initial={"wants_sample": True})
    if form.is_valid():
        with form.catching_refusals():
            return _welcome(request, registration.add_first_admin(form.user(), secret), form)
    return render_bare(request, "accounts/set_up.html", {"form": form})


@login_not_required
@require_form_method
def sign_up(request: PageRequest) -> HttpResponse:
    """Create an ordinary account, where an admin has opened sign-up."""
    if not registration.is_sign_up_open():
        raise NotFound("Sign-up is closed on this server. Ask an admin for an invitation.")
    form = JoinForm(request.POST or None)
    if form.is_valid():
        throttle.spend(throttle.for_sign_up(anonymous.address_of(request)))
        with form.catching_refusals():
            return _welcome(request, users.add(form.user()), form)
    return render_bare(request, "accounts/sign_up.html", {"form": form})


@login_not_required
@require_form_method
def follow_link(request: PageRequest, secret: str) -> HttpResponse:
    """Accept an invitation or reset a password. Only saving spends the link, not opening it."""
    user = password_links.user_for(secret)
    return _accept_invitation(request, user) if user.is_invited else _reset(request, user)


def _accept_invitation(request: PageRequest, invited: User) -> HttpResponse:
    form = WelcomeForm(request.POST or None)
    if form.is_valid():
        with form.catching_refusals():
            user = password_links.redeem(invited, form.cleaned_data["password"], form.preferences())
            return _welcome(request, user, form)
    return render_bare(request, "accounts/invitation.html", {"form": form, "name": invited.name})


def _reset(request: PageRequest, user: User) -> HttpResponse:
    form = NewPasswordForm(request.POST or None)
    if form.is_valid():
        with form.catching_refusals():
            return let_in(request, password_links.redeem(user, form.cleaned_data["password"]))
    return render_bare(request, "accounts/reset.html", {"form": form, "name": user.name})


def _welcome(request: PageRequest, user: User, form: WelcomeForm) -> HttpResponse:
    if form.cleaned_data["wants_sample"]:
        add_sample_week(Viewer.load(user.id))
    return let_in(request, user)
