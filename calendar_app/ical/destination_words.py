"""What the preview asks and says about where a file's events go, and what the report says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from django.utils.text import get_text_list

from calendar_app.ical.destinations import ADD, PUBLISHED, Destination, writable_calendars
from calendar_app.ical.storing import plan_merges
from calendar_app.publishing.publication import is_published
from calendar_app.repositories import events
from nexus_site.core.jobs import Job, Outcome
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.previews import Preview, Question
from nexus_site.lib.ical.facets import clipped

# Comparing an event costs about as much as importing it.
MOST_COMPARED = 2000
_PUBLIC = "It is published, so anyone with its address can see them."


def may_ask(viewer: Viewer, chosen: str | None) -> bool:
    """If not, the request need not read the file."""
    return not chosen and any(is_published(viewer, it) for it in writable_calendars(viewer))


def questions_about(found: Sequence[Destination]) -> list[Question]:
    if not (names := [f"“{clipped(it.doubtful.name, 60)}”" for it in found if it.doubtful]):
        return []
    text = (
        f"Some of these events are in {get_text_list([*names], 'and')}, which you have published."
        " Put the others there too?"
    )
    return [Question(PUBLISHED, text, {ADD: "Yes, publish them", "NO": "No, make a calendar"})]


def with_destinations(preview: Preview, viewer: Viewer, found: Sequence[Destination]) -> Preview:
    compared = (pair for each in found for pair in _held(viewer, each))
    held = list(islice(compared, MOST_COMPARED + 1))
    notes = [_sentence(each, "go") for each in found if not each.is_published]
    if len(held) > MOST_COMPARED:
        notes.append(f"Only the first {MOST_COMPARED:,} were compared with the events you have.")
    return replace(
        preview,
        notes=[*notes, *preview.notes],
        warnings=[*(_sentence(it, "go") for it in found if it.is_published), *preview.warnings],
        questions=[*preview.questions, *questions_about(found)],
        replaced=[*_replaced(viewer, found, held[:MOST_COMPARED]), *preview.replaced],
    )


def with_outcomes(job: Job, found: Sequence[Destination]) -> Job:
    """The API and the command have no preview. A report holds few, so the published come first."""
    for each in sorted(found, key=lambda each: not each.is_published):
        job = job.with_outcome(Outcome(text=_sentence(each, "went"), url=""))
    return job


def published_sentence(name: str, verb: str) -> str:
    return f"Events {verb} into “{clipped(name, 60)}”. {_PUBLIC}"


def _sentence(destination: Destination, verb: str) -> str:
    if destination.is_published:
        return published_sentence(destination.name, verb)
    which = "" if destination.calendar else "a new calendar, "
    return f"Events {verb} into {which}“{clipped(destination.name, 60)}”."


def _held(viewer: Viewer, destination: Destination) -> Iterator[tuple[Destination, str]]:
    if calendar := destination.calendar:
        ids = events.ids_by_uid(viewer, calendar.id, destination.incoming.uids)
        yield from ((destination, uid) for uid in destination.incoming.uids if uid in ids)


def _replaced(
    viewer: Viewer, found: Sequence[Destination], held: list[tuple[Destination, str]]
) -> Iterator[str]:
    for destination in found:
        if calendar := destination.calendar:
            uids = (uid for each, uid in held if each is destination)
            bundles = [("", destination.incoming.read(uid, calendar.id)) for uid in uids]
            for merge in plan_merges(viewer, calendar.id, bundles, ()):
                if merge.outcome == "updated":
                    yield f"Event: {clipped(merge.stored.events[0].title, 60) or 'Untitled'}"
