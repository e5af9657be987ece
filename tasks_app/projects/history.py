"""A project's changes in plain words."""

from collections.abc import Iterator
from datetime import date

from nexus_site.core.history_words import (
    Phrase,
    say,
    set_words,
    text_words,
    title_words,
    value_words,
)
from nexus_site.core.viewer import Viewer
from nexus_site.web import formats
from tasks_app.projects.project import Project, ProjectStatus


def project_words(viewer: Viewer, before: Project, after: Project) -> Iterator[Phrase]:
    def day(deadline: date | None) -> str:
        return formats.full_day(deadline, viewer) if deadline else ""

    if before.status is not after.status:
        yield say("Resumed" if after.status is ProjectStatus.ACTIVE else after.status.label)
    yield from title_words(before.title, after.title)
    yield from value_words("Deadline", day(before.deadline), day(after.deadline))
    yield from value_words("Budget", before.budget, after.budget)
    yield from text_words("Description", before.description, after.description)
    yield from text_words("Icon", before.icon, after.icon)
    yield from value_words("Colour", before.color, after.color)
    yield from _section_words(before.sections, after.sections)


def _section_words(before: tuple[str, ...], after: tuple[str, ...]) -> Iterator[Phrase]:
    removed, added = set(before) - set(after), set(after) - set(before)
    if len(removed) == len(added) == 1:
        yield say("Section {} renamed to {}", *removed, *added)
    elif removed or added:
        yield from set_words("Section", set(before), set(after))
    elif before != after:
        yield say("Sections reordered")
