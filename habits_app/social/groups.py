"""A group is a shared space. Its page gains a board of the week once a member shows it a habit."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any, NamedTuple

from habits_app.habit import Habit
from habits_app.repository import habits
from habits_app.social.reading import HABITS_A_PAGE, SeenHabit, in_group, with_standings
from habits_app.stakes.actions import open_challenges_of
from habits_app.stakes.meaning import MEANING_LABEL, point_meaning
from nexus_site.core.edit import CommitHook
from nexus_site.core.paging import Paging
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community.keys import shown_key
from nexus_site.features.community.placing import listing_row
from nexus_site.features.community.showing import Person
from nexus_site.features.sharing.seats import part_of_space
from nexus_site.lib.moments import week_start
from nexus_site.store import Put


class BoardPlace(NamedTuple):
    person: Person
    habits: list[SeenHabit]
    # The days of this week that they have done, over all of those habits.
    done: int


def habits_in(viewer: Viewer, space_id: str) -> list[Habit]:
    return [each for each in habits.own(viewer) if each.space_id == space_id]


def withdraw_on_joining(here: Work, **signal: Any) -> None:
    """A habit may still name a group that its owner left. Coming back must not show it unasked."""
    for habit in habits_in(here.whole.committed, here.partition.id):
        here.personal.save(habit.changed(space_id=None))


class GroupHook(CommitHook):
    """Marks a space's head at its first habit, so that other spaces' pages look for none."""

    def before_commit(self, work: Work) -> None:
        named = {each.after.space_id for each in work.edits if isinstance(each.after, Habit)}
        for space in work.whole.shared if named else ():
            if space.id in named and not space.head.has_shown_items:
                _mark(part_of_space(work, space.id))
        # Sharing a space shows the habits that it has, though none of them is saved.
        for here in (each for each in work.written_parts if each.partition.is_new):
            for habit in habits_in(work.committed, here.partition.id):
                key = shown_key(here.partition.key, Habit.TYPE, habit.id)
                here.write(Put(listing_row(key)))
                _mark(here)


def _mark(here: Work) -> None:
    """The new stamp stops a save in flight from writing the old head back."""
    here.next_head = here.next_head.changed(has_shown_items=True).restamped()


def section_context(viewer: Viewer, space: Space) -> Mapping[str, Any] | None:
    if not space.shared_space_id:
        return None
    is_on = viewer.preferences.uses_app("habits")
    if not (is_on or viewer.within(space.id).revision.has_shown_items):
        return None
    context = board_context(viewer, space, Paging(limit=HABITS_A_PAGE), viewer.today)
    return context if is_on or context["places"] else None


def board_context(viewer: Viewer, space: Space, paging: Paging, day: date) -> dict[str, Any]:
    first = week_start(day, viewer.preferences.first_weekday)
    days = [first + timedelta(days=offset) for offset in range(7)]
    page = in_group(viewer, space.id, paging)
    by_person = defaultdict(list)
    for seen in with_standings(page.items[::-1], first, days[-1]):
        by_person[seen.found.owner].append(seen)
    places = [
        BoardPlace(person, seen, sum(it.standing.on(day).is_done for it in seen for day in days))
        for person, seen in by_person.items()
    ]
    return {
        "days": days,
        "places": sorted(places, key=lambda each: (-each.done, each.person.username.casefold())),
        "more": page.next,
        "challenges": open_challenges_of(page.items),
        "habits_by_id": {each.item.id: each for each in page.items},
        "meaning": point_meaning(space),
        "meaning_label": MEANING_LABEL,
    }
