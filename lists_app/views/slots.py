"""What the templates in lists/slots/ need, beyond the list's own page."""

from typing import Any

from nexus_site.features.community.showing import Shown
from nexus_site.web.request import UserRequest


def slot_context(request: UserRequest, found: Shown[Any]) -> dict[str, Any]:
    return {}
