"""Plain English in the title of a new item's form, as values for its other fields."""

import json
from datetime import tzinfo

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from nexus_site.features.phrases import Topic
from nexus_site.features.phrases.wordings import FormValues
from nexus_site.features.quick_add.actions import understand
from nexus_site.features.quick_add.previews import chips_for
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment, is_day, wall_clock
from nexus_site.web.request import UserRequest


@require_safe
def read_title(request: UserRequest) -> HttpResponse:
    """What `text` says about a `type`. The answer is empty if it is only a title."""
    viewer, text = request.viewer, request.GET.get("text", "")
    try:
        reading = understand(viewer, text, request.GET.get("type"), viewer.now)
    except InvalidInput:
        return HttpResponse()
    topics = {part.topic for part in reading.parts} - {None}
    wording = reading.wording
    doubts = [each for each in reading.doubts if each not in wording.not_doubted_in_form]
    if not (topics or doubts):
        return HttpResponse()
    values = wording.form_values(viewer, reading.draft, topics)
    # A form has a field for the space only for someone who can share one.
    has_space = "space_id" in values and any(it.role.can_edit for it in viewer.shared)
    space_id = reading.draft.space_id
    lacks_field = space_id and not (has_space and viewer.role_in(space_id).can_edit)
    if space_id and Topic.ASSIGNEE in topics:
        topics.add(Topic.SPACE)
    if lacks_field or reading.draft.skipped_days or reading.draft.is_someday:
        doubts.append("This form has no field for some of these words. Search or add takes them.")
        values, topics = {}, set()
    if topics and reading.draft.extras:
        topics.add(Topic.EXTRAS)
    # The form keeps its own day or time where the words name none.
    chips = chips_for(viewer, wording, reading.draft)
    context = {
        "values": json.dumps({"title": reading.draft.title} | values if topics else {}),
        "chips": [chip for chip in chips if chip.is_understood and chip.topic in topics],
        "doubts": doubts,
    }
    return render(request, "quick_add/title_reading.html", context)


def moment_values(prefix: str, moment: Moment, zone: tzinfo) -> FormValues:
    """For a form's pair of date and time fields."""
    local = wall_clock(moment, zone)
    time = "" if is_day(moment) else f"{local:%H:%M}"
    return {f"{prefix}date": local.date().isoformat(), f"{prefix}time": time}
