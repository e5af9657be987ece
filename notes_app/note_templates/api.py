"""Templates in the API."""

from django.http import HttpResponse
from ninja import Router

from nexus_site.api.item_routes import add_item_routes
from nexus_site.api.requests import ApiRequest, Body, PageQuery
from nexus_site.api.responses import PageOf, listed
from notes_app.note_templates.kind import template_kind
from notes_app.note_templates.template import NoteTemplate, note_templates

router = Router(tags=["note-templates"], by_alias=True)


class NoteTemplateBody(Body):
    title: str = ""
    note_title: str = ""
    body: str = ""
    tags: tuple[str, ...] = ()
    is_for_journals: bool = False


@router.get("note-templates", response=PageOf[NoteTemplate])
def list_note_templates(request: ApiRequest, params: PageQuery) -> HttpResponse:
    """Oldest first."""
    return listed(note_templates.page(request.viewer, params.paging))


add_item_routes(router, template_kind, NoteTemplateBody)
