"""Who is asking, and whether they may."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, cast

from django.contrib import auth, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from nexus_site.accounts import anonymous, users
from nexus_site.accounts.lost_secrets import lost_secrets
from nexus_site.accounts.models import Principal
from nexus_site.accounts.subnav import HAS_LOST_SECRETS
from nexus_site.accounts.user import User
from nexus_site.core.viewer import Viewer
from nexus_site.web.request import UserRequest

P = ParamSpec("P")

require_form_method = require_http_methods(["GET", "HEAD", "POST"])


def user_of(request: UserRequest) -> User:
    return cast(Principal, request.user).record


def is_admin(request: UserRequest) -> bool:
    return user_of(request).is_admin


def admin_required(
    view: Callable[Concatenate[UserRequest, P], HttpResponse],
) -> Callable[Concatenate[UserRequest, P], HttpResponse]:
    @wraps(view)
    def guarded(request: UserRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if not is_admin(request):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded


def let_in(request: HttpRequest, user: User, to: str = "/") -> HttpResponse:
    """Sign in someone who has proved who they are."""
    users.record_sign_in(user)
    auth.login(request, Principal.of(user))
    # Everyone signs in anew after a secret key is lost, so this is the one time to look.
    if lost_secrets(Viewer.load(user.id)):
        request.session[HAS_LOST_SECRETS] = True
        messages.warning(request, "Some things need entering again. See Settings.")
    response = redirect(to)
    anonymous.remember_browser(response, user.name)
    return response
