"""Signing in and out, and asking for a reset link."""

from http import HTTPStatus

from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from nexus_site.accounts import joining, reset_mail, throttle, users, visitors
from nexus_site.accounts.forms.credentials import ForgottenForm, SignInForm
from nexus_site.accounts.models import Principal
from nexus_site.accounts.views.access import let_in, require_form_method
from nexus_site.lib.errors import RateLimited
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
        throttle.spend(throttle.for_reset_mail(name, visitors.address_of(request)))
        reset_mail.ask_for(name)
    return render_bare(request, "accounts/forgotten.html", {"form": form})


def _sign_in_page(request: PageRequest, form: SignInForm) -> HttpResponse:
    context = {
        "form": form,
        "has_admin": users.has_admin(),
        "is_sign_up_open": joining.is_sign_up_open(),
        "can_mail_reset": reset_mail.is_available(),
    }
    return render_bare(request, "accounts/sign_in.html", context)


def _wanted_page(request: PageRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours and wanted.isprintable() else "/"
