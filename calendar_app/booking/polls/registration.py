"""Declares meeting polls to shared code."""

from datetime import timedelta

from calendar_app.booking.polls import actions
from calendar_app.booking.polls.poll import MeetingPoll, polls
from nexus_site.accounts.subnav import SubnavEntry, settings_pages
from nexus_site.core import capabilities as can
from nexus_site.core import kinds
from nexus_site.core.kinds import Kind, uncounted
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Export, Exporter, Extras, exports
from nexus_site.features.export.tables import Row
from nexus_site.lib.moments import format_moment

poll_kind = Kind(
    polls,
    label="Meeting poll",
    icon="list-checks",
    # A count would take room on the head, which every commit writes.
    counts=uncounted,
    route="booking:polls:read",
    commands=(
        can.PaletteCommand("New meeting poll", "list-checks", "booking:polls:new", 87, "panel"),
    ),
    actions=can.Actions(create=actions.create_poll, edit=actions.edit_poll),
    search=can.Search(text=lambda it: can.Searchable(it.title, it.description, it.updated_at)),
    example=lambda viewer: actions.create_poll(
        viewer, title="Example", starts=[viewer.now + timedelta(days=1)]
    ),
)


@exports(MeetingPoll)
class MeetingPollExporter(Exporter[MeetingPoll]):
    def row(self, export: Export, entity: MeetingPoll) -> Row:
        times = (
            f"{format_moment(it.start)}: {len(it.yes)} yes, {len(it.if_need_be)} if need be"
            for it in entity.times
        )
        return {
            "Title": entity.title,
            "Minutes": entity.minutes,
            "Place": entity.location,
            "Description": entity.description,
            "Times": "\n".join(times),
            "Answered by": "\n".join(f"{it.name} {it.email}".strip() for it in entity.answers),
            "Chosen": entity.chosen_utc,
            "Created": entity.created_at,
        }

    def on_import(self, work: Work, entity: MeetingPoll, extras: Extras) -> MeetingPoll:
        if not entity.version:
            actions.check_room(work)
        return entity


def register_meeting_polls() -> None:
    kinds.register(poll_kind)
    settings_pages.add(SubnavEntry("Meeting polls", "list-checks", "booking:polls:list", 14))
