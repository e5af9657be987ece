"""Notes in the API."""

from datetime import date

from django.http import HttpResponse
from ninja import Query, Router

from nexus_site.api.item_routes import add_item_routes
from nexus_site.api.requests import ApiRequest, Body, PageParams
from nexus_site.api.responses import PageOf, listed
from nexus_site.core.linkable import AskedLink
from nexus_site.lib.fields import Color
from notes_app.kind import note_kind
from notes_app.note import Note, NoteStatus
from notes_app.repository import NoteFilter, notes

router = Router(tags=["notes"], by_alias=True)


class NoteBody(Body):
    title: str = ""
    body: str = ""
    color: Color = Color.GRAY
    tags: tuple[str, ...] = ()
    is_pinned: bool = False
    links: tuple[AskedLink, ...] = ()
    space_id: str | None = None
    journal_date: date | None = None
    status: NoteStatus = NoteStatus.ACTIVE


class NoteParams(PageParams):
    color: Color | None = None
    tag: str | None = None
    space_id: str | None = None
    include_archived: bool = False


@router.get("notes", response=PageOf[Note])
def list_notes(request: ApiRequest, params: Query[NoteParams]) -> HttpResponse:
    """Pinned notes first, then the most recently edited."""
    status = None if params.include_archived else NoteStatus.ACTIVE
    wanted = NoteFilter(status, params.color, params.tag, params.space_id)
    return listed(notes.matching(request.viewer, wanted, params.paging))


add_item_routes(router, note_kind, NoteBody)
