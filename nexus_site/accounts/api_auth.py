"""How the API learns who is calling."""

from nexus_site.accounts import tokens
from nexus_site.accounts.rate_limit import allowances
from nexus_site.accounts.scopes import Scope
from nexus_site.api.requests import ApiRequest
from nexus_site.core.account import Account


def authenticate(request: ApiRequest, token: str) -> Account | None:
    """Raises `RateLimited` for a user who is over their limit, and `NotAllowed` out of scope."""
    holder = tokens.holder_of(token)
    if holder is None:
        return None
    allowances.spend(holder.user.id)
    scope = tokens.scope_of(holder)
    scope.check_api(request)
    request.is_read_only = scope is Scope.READ
    return holder.account
