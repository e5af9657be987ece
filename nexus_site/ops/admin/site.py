"""The admin's pages about the server as a whole."""

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from nexus_site.accounts import admin_log, joining
from nexus_site.accounts.subjects import admin_pages
from nexus_site.accounts.views.access import admin_required, require_form_method, user_of
from nexus_site.accounts.views.show_once import full_url
from nexus_site.core.paging import Paging
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest


@admin_required
@require_form_method
def sign_up_switch(request: UserRequest) -> HttpResponse:
    """Open or close sign-up."""
    if request.method == "POST":
        is_open = "is_open" in request.POST
        joining.switch_sign_up(user_of(request), is_open)
        return saved(request, "Sign-up is open" if is_open else "Sign-up is closed")
    context = {"is_open": joining.is_sign_up_open(), "url": full_url(request, reverse("sign-up"))}
    return admin_pages.render(request, "admin/sign_up.html", context)


@admin_required
@require_safe
def log(request: UserRequest) -> HttpResponse:
    """List what admins have done, newest first."""
    page = admin_log.newest(Paging(request.GET.get("cursor")))
    context = {"entries": page.items, "next": page.next}
    return admin_pages.render(request, "admin/log.html", context)
