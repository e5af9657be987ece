"""Puts a title in the calendar, and takes the answer afterwards."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.utils import dateformat
from django.utils.text import Truncator

from lists_app.actions import shown_item
from lists_app.evenings.screening import EVENT, save_screening, screenings
from lists_app.evenings.times import chosen_companions, minutes_for
from lists_app.films import FilmKind
from lists_app.kinds import page_url
from lists_app.models import CuratedList, Episode
from lists_app.progress import progress_for, set_progress, watch_episode
from nexus_site.api.actions import run_action
from nexus_site.core.drafts import Destination
from nexus_site.core.notifications import Notice
from nexus_site.core.preferences import NoticeTopic
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.availability.busy_times import BusyTime
from nexus_site.features.availability.common_times import Companion, is_free
from nexus_site.features.notifications.telling import tell_all
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.markdown.escaping import literal
from nexus_site.lib.moments import format_moment
from nexus_site.reads.destinations import CALENDAR_MARK, destinations_of
from nexus_site.reads.members import everyone_of


def calendar_for(
    viewer: Viewer, people: Sequence[Companion], space_id: str | None
) -> Destination | None:
    """One that they all see, by choice in the list's own space. None is the user's default."""
    seen_by_all = [
        each
        for each in (destinations_of(viewer, EVENT) if people else ())
        if each.mark == CALENDAR_MARK and all(each.shared_space_id in it.space_ids for it in people)
    ]
    return min(seen_by_all, key=lambda each: each.shared_space_id != space_id, default=None)


@use_case
def book_evening(
    work: Work,
    list_id: str,
    item_id: str,
    start: datetime,
    member_ids: Sequence[str] = (),
    minutes: int | None = None,
) -> dict[str, Any]:
    """Returns the event as the API gives it."""
    found, item = shown_item(work, list_id, item_id)
    people = chosen_companions(work.committed, member_ids)
    wanted = BusyTime(start, start + timedelta(minutes=minutes or minutes_for(item)))
    if not is_free(work.committed, people, wanted):
        raise InvalidInput("That time is no longer free for everyone. Choose another.", "start_utc")
    episode = None
    if item.kind is FilmKind.SHOW:
        episode = progress_for(work, [item])[0].next_episode or Episode()
    calendar = calendar_for(work.committed, people, found.item.shared_space_id)
    fields: dict[str, Any] = {
        "title": Truncator(item.title).chars(400) + (f", {episode}" if episode else ""),
        "startUtc": format_moment(wanted.start),
        "endUtc": format_moment(wanted.end),
        "startTzid": work.preferences.default_tzid,
    }
    if calendar:
        fields["calendarId"] = calendar.id
    elif people:
        fields["attendees"] = [{"username": each.username} for each in people]
    if found.is_insider:
        fields["links"] = [{"type": CuratedList.TYPE, "id": list_id}]
    else:
        # A link reaches only the user's own items and those of their spaces.
        fields["description"] = f"From [{literal(found.item.title)}]({page_url(list_id)})"
    event: dict[str, Any] = run_action(work, "create_event", fields)
    asked = (work.user_id, *(each.id for each in people))
    save_screening(work, event["id"], item, episode=episode, member_ids=asked)
    if found.is_insider and calendar:
        _tell_companions(work, people, found.item, fields["title"], start)
    return event


def _tell_companions(
    work: Work, people: Sequence[Companion], curated: CuratedList, title: str, start: datetime
) -> None:
    """An event in a calendar that they share tells nobody by itself."""
    if not (people and curated.shared_space_id):
        return
    name = everyone_of(work, curated.shared_space_id)[work.user_id].username
    local_start = start.astimezone(work.zone)
    when = dateformat.format(local_start, "l j F, H:i T")
    notice = Notice(f"{name} plans to watch “{title}” with you", when, page_url(curated.id))
    tell_all(work, (each.id for each in people), curated, notice, NoticeTopic.MENTION)


@use_case
def answer(work: Work, screening_id: str, *, was_watched: bool) -> None:
    screening = screenings.get(work, screening_id)
    if screening.is_answered:
        return
    work.save(screening.changed(is_answered=True))
    if was_watched and screening.episode is None:
        set_progress(work, screening, is_done=True)
    elif was_watched and not screening.is_behind(progress_for(work, [screening])[0]):
        watch_episode(work, screening, screening.episode)
