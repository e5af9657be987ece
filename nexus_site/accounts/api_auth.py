"""How the API learns who is calling."""

from nexus_site.accounts import tokens
from nexus_site.accounts.rate_limit import allowances
from nexus_site.accounts.scopes import check_scope
from nexus_site.api.requests import ApiRequest
from nexus_site.core.account import Account


def authenticate(request: ApiRequest, token: str) -> Account | None:
    """Raises `RateLimited` for a user who is over their limit, and `NotAllowed` out of scope."""
    holder = tokens.holder_of(token)
    if holder is None:
        return None
    allowances.spend(holder.user.id)
    check_scope(holder.account.actor, request)
    return holder.account
