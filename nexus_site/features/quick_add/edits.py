"""A chip's choices, and the suggestions after a mark. Each is the whole text, rewritten."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import product
from typing import NamedTuple

from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.features.phrases import Part, Reading, Topic
from nexus_site.features.phrases.wordings import all_wordings
from nexus_site.features.quick_add.actions import offered_types, understand
from nexus_site.features.quick_add.assignees import assignable_members
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, local_date, resolve, wall_clock
from nexus_site.lib.tags import TAG_FACETS
from nexus_site.reads import catalogue
from nexus_site.reads.destinations import destinations_of
from nexus_site.reads.spaces import space_mention, spaces
from nexus_site.web import formats

_MOST_SUGGESTIONS = 6
_MOST_CHOICES = 30
_BEING_TYPED = re.compile(r"(?<!\S)([@+#/])([^\s@+#/][^@+#/]{0,40})?$")
_MINUTE = timedelta(minutes=1)
# These mean nothing once the words that they follow are gone.
_DEPENDENTS = {Topic.DAY: {Topic.TIME, Topic.REPEAT}}


class PhraseEdit(NamedTuple):
    label: str
    text: str
    icon: str = ""
    color: str = ""
    # The type to hold on to, which other words might change.
    type_name: str = ""
    # The text after the caret, and the selected text just before it.
    after: str = ""
    selected: str = ""


class _Choice(NamedTuple):
    label: str
    words: str
    icon: str = ""
    color: str = ""


def completions(viewer: Viewer, text: str, caret: int, type_name: str | None) -> list[PhraseEdit]:
    """For the @name, +project, #tag or /calendar that ends at the caret, unless it is whole."""
    typed = _BEING_TYPED.search(text[:caret])
    if typed is None or text[caret : caret + 1].strip():
        return []
    begun, after = (typed[2] or "").casefold(), text[caret:].lstrip()
    offered = list(_named_with(viewer, typed[1], type_name))
    if any(each.label.casefold() == begun.strip() for each in offered):
        return []
    fitting = [each for each in offered if f" {begun}" in f" {each.label.casefold()}"]
    return [
        PhraseEdit(
            each.label, f"{text[: typed.start()]}{each.words} {after}", *each[2:], after=after
        )
        for each in fitting[:_MOST_SUGGESTIONS]
    ]


def _named_with(viewer: Viewer, mark: str, type_name: str | None) -> Iterator[_Choice]:
    if mark == "@":
        yield from _spaces(viewer)
        assignable = [each.type_name for each in all_wordings() if each.is_assignable]
        yield from _people(viewer) if not type_name or type_name.upper() in assignable else ()
    elif mark == "#":
        counts: Counter[str] = Counter()
        tagged = (each.type_name for each in all_wordings() if "tag" in each.holds)
        for name, facet in product(tagged, TAG_FACETS):
            counts.update(catalogue.facet_counts(viewer, kind_named(name).model, facet))
        # A phrase cannot say a tag of several words.
        sayable = (tag for tag, _ in counts.most_common() if not re.search(r"[\s#,.;!?]", tag))
        yield from (_Choice(tag, f"#{tag}", "tag") for tag in sayable)
    else:
        for each in destinations_of(viewer, type_name):
            if each.mark == mark:
                yield _Choice(each.name, mark + each.name, color=each.color)


def _spaces(viewer: Viewer) -> Iterator[_Choice]:
    for space in filter(viewer.can_edit, spaces.by_title(viewer)):
        yield _Choice(space.title, space_mention(viewer, space), space.icon)


def _people(viewer: Viewer) -> Iterator[_Choice]:
    for _, ((member, _), *_) in sorted(assignable_members(viewer).items()):
        yield _Choice(member.username, f"@{member.username}", "user")


def choices_for(viewer: Viewer, text: str, reading: Reading, chip: str) -> list[PhraseEdit]:
    if chip not in set(Topic):
        kinds = map(kind_named, offered_types(viewer, reading.type_name))
        return [PhraseEdit(kind.label, text, kind.icon, type_name=kind.type) for kind in kinds]
    topic, type_name = Topic(chip), reading.type_name
    said = [part for part in reading.parts if part.topic is topic]
    rest = _without(text, said)
    if topic is Topic.TIME:
        rest = _keeping_day(viewer, rest, reading)
    if topic is Topic.DAY:
        rest = _keeping_time(viewer, rest, reading)
    edits = [
        PhraseEdit(each.label, f"{rest} {each.words} ", each.icon, each.color, type_name)
        for each in list(_choices(viewer, reading, topic))[:_MOST_CHOICES]
    ]
    if said:
        first, after = said[0], text[said[0].end :]
        words = text[first.start : first.end]
        edits.append(PhraseEdit("Type another", text, "pencil", "", type_name, after, words))
        gone = {topic, *_DEPENDENTS.get(topic, ())} if reading.wording.has_deadline else {topic}
        kept = _without(text, [part for part in reading.parts if part.topic in gone])
        edits.append(PhraseEdit("Remove", f"{kept} ", "x", type_name=type_name))
    if said and topic not in {Topic.SPACE, Topic.DESTINATION, Topic.ASSIGNEE, Topic.GUESTS}:
        edits.append(PhraseEdit("Keep the words in the title", _escaped(text, said), "file-text"))
    return edits


def _without(text: str, parts: list[Part]) -> str:
    for part in reversed(parts):
        text = f"{text[: part.start].rstrip()} {text[part.end :].lstrip()}"
    return text.strip()


def _escaped(text: str, parts: list[Part]) -> str:
    for part in reversed(parts):
        text = f"{text[: part.start]}\\{text[part.start :]}"
    return text


def _reread(viewer: Viewer, text: str, reading: Reading) -> set[Topic | None]:
    try:
        return {
            part.topic for part in understand(viewer, text, reading.type_name, viewer.now).parts
        }
    except InvalidInput:
        return set()


def _keeping_day(viewer: Viewer, rest: str, reading: Reading) -> str:
    """A time alone means its next day, which another time must not change."""
    moment = reading.draft.due or reading.draft.start
    if moment is None or _reread(viewer, rest, reading) & {Topic.DAY, Topic.REPEAT}:
        return rest
    return f"{rest} {local_date(moment, viewer.zone)}"


def _keeping_time(viewer: Viewer, rest: str, reading: Reading) -> str:
    """Some times are part of the day's words, as in "tonight" and "in 2 hours"."""
    moment = reading.draft.due or reading.draft.start
    if not isinstance(moment, datetime):
        return rest
    at = f"at {wall_clock(moment, viewer.zone):%I:%M%p}".lower().replace("at 0", "at ")
    try:
        again = understand(viewer, rest, reading.type_name, viewer.now)
    except InvalidInput:
        return rest
    times = [part for part in again.parts if part.topic is Topic.TIME]
    if not times:
        return f"{rest} {at}"
    is_instant = rest[times[0].start : times[0].end].lower().startswith("in ")
    return f"{_without(rest, times)} {at}" if is_instant else rest


def _choices(viewer: Viewer, reading: Reading, topic: Topic) -> Iterator[_Choice]:
    match topic:
        case Topic.DAY | Topic.START:
            lead = "starting " if topic is Topic.START else "due " * reading.wording.has_deadline
            for day in (viewer.today + DAY * ahead for ahead in range(7)):
                words = formats.day(day, viewer) if day <= viewer.today + DAY else f"{day:%A}"
                yield _Choice(words, lead + words, "calendar-days")
            yield _Choice("In a week", f"{lead}in a week", "calendar-days")
            if (
                topic is Topic.DAY
                and "is_someday" in reading.wording.holds
                and not reading.draft.due
            ):
                yield _Choice("Someday", "someday", "archive")
        case Topic.TIME:
            yield from _times(viewer, reading)
        case Topic.DESTINATION:
            for each in destinations_of(viewer, reading.type_name):
                yield _Choice(each.name, each.mark + each.name, color=each.color)
        case Topic.SPACE:
            yield from _spaces(viewer)
        case Topic.ASSIGNEE:
            yield from _people(viewer)
        case _:
            yield from _FIXED.get(topic, ())


def _times(viewer: Viewer, reading: Reading) -> Iterator[_Choice]:
    draft, length = reading.draft, ""
    moment = draft.due or draft.start
    if isinstance(draft.start, datetime) and draft.end:
        minutes = (resolve(draft.end, viewer.zone) - resolve(draft.start, viewer.zone)) // _MINUTE
        length = f" for {minutes} min" if 0 < minutes < 24 * 60 else ""
    times = [time(hour) for hour in (9, 12, 15, 18, 20)]
    if isinstance(moment, datetime):
        # The other half of the day comes first, since that is the usual mistake.
        times.insert(0, (wall_clock(moment, viewer.zone) + DAY / 2).time())
    for at in dict.fromkeys(times):
        words = f"{at:%I:%M%p}".lower().lstrip("0").replace(":00", "")
        yield _Choice(formats.clock(at, viewer), f"at {words}{length}", "clock")
    if "is_all_day" in reading.wording.holds:
        yield _Choice("All day", "all day", "sun")


_FIXED = {
    Topic.PRIORITY: [_Choice(f"P{level}", f"p{level}", "flag") for level in range(1, 6)],
    Topic.LENGTH: [
        _Choice(formats.duration(minutes), f"for {minutes} min", "timer")
        for minutes in (15, 30, 60, 120, 240)
    ],
    Topic.REPEAT: [
        _Choice(f"Every {unit}", f"every {unit}", "repeat")
        for unit in ("day", "weekday", "week", "other week", "month", "year")
    ],
    Topic.ALARM: [
        _Choice(f"{lead} before", f"alert {lead} before", "bell")
        for lead in ("5 min", "15 min", "30 min", "1 h", "1 day")
    ],
}
