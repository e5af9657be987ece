"""The trash, in the API."""

from collections import deque

from django.http import HttpResponse
from ninja import Router

from nexus_site.api.requests import ApiRequest, PageQuery
from nexus_site.api.responses import PageOf, done_or_accepted, listed, whole
from nexus_site.core.trash_entry import TrashEntry, trash
from nexus_site.features.jobs.foreground import run_in_foreground
from nexus_site.features.trash import purging, restoring

router = Router(tags=["trash"])


@router.get("trash", response=PageOf[TrashEntry], by_alias=True)
def list_trash(request: ApiRequest, params: PageQuery) -> HttpResponse:
    """The latest deleted first."""
    return listed(trash.page(request.viewer, params.paging, descending=True))


@router.delete("trash", response={202: None, 204: None})
def empty_trash(request: ApiRequest) -> HttpResponse:
    """Delete everything in it for good. 202 means that the worker is doing so."""
    return done_or_accepted(purging.empty_trash(request.viewer))


@router.delete("trash/{trash_id}", response={202: None, 204: None})
def delete_for_good(request: ApiRequest, trash_id: str) -> HttpResponse:
    """202 means that the worker is doing so."""
    return done_or_accepted(purging.delete_for_good(request.viewer, trash_id))


@router.post("trash/{trash_id}/restore", response=dict[str, object])
def restore_from_trash(request: ApiRequest, trash_id: str) -> HttpResponse:
    """Answers with the item, which has the id that it had."""
    restored = restoring.restore(request.viewer, trash_id)
    if restored.job:
        # A program goes on to read what it has restored.
        deque(run_in_foreground(request.viewer, restored.job.id), maxlen=0)
    return whole(restored.entity)
