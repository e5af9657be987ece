"""Reminders about a note, a task or an event: their section in that item's panel."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.http import QueryDict

from nexus_site.core.kinds import kind_named, kind_of
from nexus_site.core.preferences import MINUTES_A_DAY
from nexus_site.core.reference import AskedAnchor, Reference
from nexus_site.core.targets import reference_to, references_to
from nexus_site.core.viewer import Viewer
from nexus_site.features.anchors.offsets import offset_from, offset_in_words
from nexus_site.features.links.reading import lineage_of
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment, is_day, resolve
from nexus_site.web.panel_sections import PanelItem, PanelSection
from nexus_site.web.reversing import address_about, item_named_in
from nexus_site.web.snoozing import QuickTime
from tasks_app.models.reminder import HOLDER_TYPES, Reminder
from tasks_app.repositories.reminders import reminders

_BEFORE_A_DAY = {"On the day": 0, "The day before": -MINUTES_A_DAY}
_BEFORE_A_TIME = {offset_in_words(-lead): -lead for lead in (10, 60, MINUTES_A_DAY)}


def holder_in(viewer: Viewer, query: QueryDict) -> Reference | None:
    """The item that the address of "Remind me" names."""
    return item_named_in(viewer, query) if "id" in query else None


def is_holder_gone(viewer: Viewer, reminder: Reminder) -> bool:
    return reminder.about is not None and reference_to(viewer, reminder.about) is None


def times_before(holder: Reference | None, viewer: Viewer) -> list[QuickTime]:
    """Quick times that lead up to an event or a due date. The likeliest is first."""
    times = (QuickTime(label, label, at) for label, _, at in _leads(holder, viewer))
    return [quick for quick in times if quick.at > viewer.now]


def anchor_at(holder: Reference | None, trigger: Moment, viewer: Viewer) -> AskedAnchor | None:
    """A reminder that is set for one of an event's quick times means that long before it."""
    for _, minutes, at in _leads(holder, viewer):
        if holder and kind_named(holder.type).series and at == resolve(trigger, viewer.zone):
            return AskedAnchor(**dict(holder.target), offset_minutes=minutes)
    return None


def _leads(holder: Reference | None, viewer: Viewer) -> Iterator[tuple[str, int, datetime]]:
    if holder is None or holder.at is None:
        return
    for label, minutes in (_BEFORE_A_DAY if is_day(holder.at) else _BEFORE_A_TIME).items():
        with suppress(InvalidInput):
            moment = offset_from(holder.at, minutes, viewer.zone, needs_time=True)
            yield label, minutes, resolve(moment, viewer.zone)


def _section_context(viewer: Viewer, item: PanelItem) -> dict[str, Any]:
    return {
        "references": [
            kind_of(each).reference(viewer, each) for each in _reminders_about(viewer, item)
        ],
        "new_url": address_about("reminders:new", item.reference.target),
    }


def _reminders_about(viewer: Viewer, item: PanelItem) -> list[Reminder]:
    """The open ones. An occurrence shows its own and those of its series, and a series all."""
    ids = sorted(lineage_of(viewer, item.entity))
    near = [reminder for id_ in ids for reminder in reminders.open_about(viewer, id_)]
    holders = references_to(viewer, (reminder.about for reminder in near if reminder.about))
    shown = item.reference
    return [
        reminder
        for reminder in near
        if reminder.about and (holder := holders.get(reminder.about)) and holder.id == shown.id
        if shown.recurrence_id is None or holder.recurrence_id in (None, shown.recurrence_id)
    ]


SECTION = PanelSection("reminders/section.html", 10, _section_context, types=HOLDER_TYPES)
