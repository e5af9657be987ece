"""A user's API tokens."""

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from nexus_site.accounts import tokens
from nexus_site.accounts.forms.settings import TokenForm
from nexus_site.accounts.subjects import settings_pages
from nexus_site.accounts.views.access import require_form_method
from nexus_site.accounts.views.showing import show_once
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest


@require_safe
def list_tokens(request: UserRequest) -> HttpResponse:
    """List the tokens by name."""
    context = {"tokens": tokens.of_user(request.viewer.user_id)}
    return settings_pages.render(request, "accounts/settings/tokens.html", context)


@require_form_method
def new_token(request: UserRequest) -> HttpResponse:
    """Create a token and show it."""
    form = TokenForm(request.POST or None)
    if form.is_valid():
        with form.catching_refusals():
            made = {"secret": tokens.create(request.viewer.user_id, **form.cleaned_data)}
            return show_once(
                request, "accounts/settings/token_made.html", made, behind="settings-tokens"
            )
    return render_dialog(
        request,
        "accounts/settings/new_token.html",
        {"form": form},
        behind=reverse("settings-tokens"),
    )


@require_POST
def revoke_token(request: UserRequest, token_id: str) -> HttpResponse:
    """Stop a token working."""
    tokens.revoke(request.viewer.user_id, token_id)
    return saved(request, "Token revoked")
