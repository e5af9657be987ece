"""The answer to a block being dragged on the calendar, whichever app it belongs to."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.http import HttpResponse
from django_htmx.http import trigger_client_event

from nexus_site.features.availability.blocks import ReservedTime
from nexus_site.web.forms import cleaned
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest


class MoveBlockForm(forms.Form):
    version = forms.IntegerField(error_messages={"required": "Reload the page and try again."})


def block_moved(
    request: UserRequest, before: ReservedTime, edit: Callable[..., ReservedTime]
) -> HttpResponse:
    """`edit` is the use case that takes the block's id, its version and its new times."""
    version = cleaned(MoveBlockForm(request.POST))["version"]
    block = edit(request.viewer, before.id, version, **posted_times(request.POST))
    verb = "moved" if block.minutes == before.minutes else "resized"
    response = saved(request, f"Block {verb}", undo=True)
    return trigger_client_event(response, "nexus:moved", {"version": block.version})


def posted_times(posted: Mapping[str, Any]) -> dict[str, Any]:
    return {"start_utc": posted.get("start"), "end_utc": posted.get("end")}
