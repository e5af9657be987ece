"""Django's authentication back end, on the table."""

from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.auth.hashers import verify_password
from django.http import HttpRequest

from nexus_site.accounts import anonymous, throttle, users
from nexus_site.accounts.models import Principal


class TableBackend(BaseBackend):
    def authenticate(
        self, request: HttpRequest | None, username: str = "", password: str = "", **others: Any
    ) -> Principal | None:
        """Raises `RateLimited` after too many wrong passwords, whether this one is right or not."""
        request = request or HttpRequest()
        browser = anonymous.known_browser(request, username)
        limits = throttle.for_password(username, anonymous.address_of(request), browser)
        throttle.spend(limits)
        user = users.named(username)
        # Django hashes even when there is no hash to compare with, so timing betrays no name.
        is_correct, _ = verify_password(password, user.password_hash if user else "")
        if not (user and is_correct and user.is_active):
            return None
        throttle.refund(limits)
        return Principal.of(user)

    def get_user(self, user_id: str) -> Principal | None:
        user = users.find(user_id)
        return Principal.of(user) if user and user.is_active else None
