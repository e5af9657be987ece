"""The Undo button on a toast."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from nexus_site.core.log import changes_since
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest


@require_POST
def undo_change(request: UserRequest, undo_id: int) -> HttpResponse:
    """Take back one of the user's own actions."""
    try:
        undo(request.viewer, undo_id)
    except InvalidInput:
        # The toast offers another try when an answer is lost, and the first may have got through.
        if not any(each.undoes == undo_id for each in changes_since(request.viewer, undo_id)):
            raise
    return saved(request, "Undone")
