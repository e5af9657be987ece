"""Making and changing spaces, and putting items in them."""

from typing import Any

from nexus_site.core.reference import Target
from nexus_site.core.space import MAX_SPACES, Fact, Space, SpaceMember
from nexus_site.core.targets import linkable_at
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads.spaces import spaces


@use_case
def create_space(work: Work, /, **fields: Any) -> Space:
    if work.revision.count(Space.TYPE) >= MAX_SPACES:
        raise InvalidInput(f"You can have at most {MAX_SPACES} spaces.")
    return work.save(Space.checked(**fields))


@use_case
def edit_space(work: Work, /, space_id: str, version: int | None = None, **changes: Any) -> Space:
    return work.save(spaces.get(work, space_id, version).changed(**changes))


@use_case
def set_fact(work: Work, space_id: str, fact: Fact, replaced_key: str | None = None) -> Space:
    """A category that differs from an existing one only in letter case is that one."""
    space = spaces.get(work, space_id)
    facts = list(space.facts)
    place = space.place_of(replaced_key) if replaced_key else len(facts)
    del facts[place : place + 1]
    spellings = {each.category.casefold(): each.category for each in facts}
    facts.insert(
        place, fact.changed(category=spellings.get(fact.category.casefold(), fact.category))
    )
    return work.save(space.changed(facts=facts))


@use_case
def remove_fact(work: Work, space_id: str, fact_key: str) -> Space:
    space = spaces.get(work, space_id)
    place = space.place_of(fact_key)
    return work.save(space.changed(facts=space.facts[:place] + space.facts[place + 1 :]))


@use_case
def move_to_space(work: Work, item: Target, space_id: str | None) -> SpaceMember:
    """None takes it out of its space. An occurrence moves with its series."""
    entity = linkable_at(work, item).entity
    if not isinstance(entity, SpaceMember):
        raise InvalidInput("This kind of item cannot be put in a space.")
    return work.save(entity.changed(space_id=space_id))
