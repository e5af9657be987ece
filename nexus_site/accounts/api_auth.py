"""How the API learns who is calling."""

from nexus_site.accounts import tokens
from nexus_site.accounts.rate_limit import allowances
from nexus_site.accounts.scopes import check_scope
from nexus_site.api.requests import ApiRequest
from nexus_site.core.viewer import Viewer


def authenticate(request: ApiRequest, token: str) -> Viewer | None:
    """Raises `RateLimited` for a user who is over their limit, and `NotAllowed` out of scope."""
    holder = tokens.holder_of(token)
    if holder is None:
        return None
    allowances.spend(holder.user.id)
    check_scope(holder.viewer.actor, request)
    return holder.viewer
