"""The pages where someone chooses a password and is signed in."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse

from nexus_site.accounts import joining, password_links, throttle, users, visitors
from nexus_site.accounts.forms.credentials import JoinForm, NewPasswordForm, WelcomeForm
from nexus_site.accounts.samples import add_sample_week
from nexus_site.accounts.user import User
from nexus_site.accounts.views.access import let_in, require_form_method
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.web.pages import render_bare
from nexus_site.web.request import PageRequest


@login_not_required
@require_form_method
def set_up(request: PageRequest, secret: str) -> HttpResponse:
    """Create the first admin, from the link that the server printed."""
    if not joining.is_setup_secret(secret):
        raise NotFound(
            "This set-up link no longer works. Sign in, or if there is no admin yet, start the"
            " server again for a new link."
        )
    form = JoinForm(request.POST or None, initial={"wants_sample": True})
    if form.is_valid():
        with form.catching_refusals():
            return _welcome(request, joining.add_first_admin(form.user(), secret), form)
    return render_bare(request, "accounts/set_up.html", {"form": form})


@login_not_required
@require_form_method
def sign_up(request: PageRequest) -> HttpResponse:
    """Create an ordinary account, where an admin has opened sign-up."""
    if not joining.is_sign_up_open():
        raise NotFound("Sign-up is closed on this server. Ask an admin for an invitation.")
    form = JoinForm(request.POST or None)
    if form.is_valid():
        throttle.spend(throttle.for_sign_up(visitors.address_of(request)))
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
