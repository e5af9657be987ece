"""Statuses, priorities, efforts and labels as people write them in a cell.

What cannot be read raises `InvalidInput`.
"""

import re
from enum import StrEnum

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import MAX_TAG_LENGTH, MAX_TAGS
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.spellings import folded, keyword, read_boolean
from tasks_app.models.task import MAX_EFFORT_MINUTES, Priority, Status

_STATUS_WORDS = {
    Status.BACKLOG: """
        backlog todo open new notstarted pending planned waiting blocked onhold deferred incomplete
        needsaction notdone offen nichtbegonnen afaire pendiente tedoen dafare afazer""",
    Status.IN_PROGRESS: """
        inprogress doing started active ongoing wip inprocess inreview review
        inbearbeitung inarbeit encours encurso bezig incorso emandamento""",
    Status.COMPLETED: """
        done completed complete finished closed resolved erledigt fertig termine terminee fait
        completada completado hecho voltooid klaar completata fatto concluida concluido feito""",
    Status.ARCHIVED: "archived cancelled canceled wontdo dropped archiviert annule cancelada",
}
_PRIORITY_WORDS = {
    Priority.URGENT: "1 p1 urgent highest critical blocker dringend urgente",
    Priority.HIGH: "2 p2 high h important major hoch haute elevee alta hoog",
    Priority.NORMAL: "3 p3 normal medium med m none mittel moyenne normale media normaal",
    Priority.LOW: "4 p4 low l minor niedrig basse faible baja laag bassa baixa",
    Priority.LOWEST: "5 p5 someday lowest trivial",
}
_STATUSES = {word: status for status, text in _STATUS_WORDS.items() for word in text.split()}
_PRIORITIES = {word: level for level, text in _PRIORITY_WORDS.items() for word in text.split()}
_TICKS, _EMPTY_BOXES = "✓✔☑☒✅", "☐"
_NUMBER = r"\d{1,6}(?:[.,]\d{1,20})?"
_CLOCK = re.compile(r"(\d{1,4})[:h]([0-5]\d)(?::00)?", re.ASCII)
_WITH_UNITS = re.compile(
    rf"(?:({_NUMBER})(?:h|hrs?|hours?|std))?(?:({_NUMBER})(?:m|mins?|minutes?|minuten))?", re.ASCII
)


class EffortUnit(StrEnum):
    MINUTES = "MINUTES"
    HOURS = "HOURS"


def read_status(text: str) -> Status:
    if status := _STATUSES.get(folded(text)):
        return status
    if text[0] in _TICKS + _EMPTY_BOXES:
        return Status.COMPLETED if text[0] in _TICKS else Status.BACKLOG
    try:
        return Status.COMPLETED if read_boolean(text) else Status.BACKLOG
    except InvalidInput:
        raise _unreadable(text, "a status that Nexus has") from None


def read_priority(text: str) -> Priority:
    if priority := _PRIORITIES.get(keyword(text)):
        return priority
    raise _unreadable(text, "a priority from 1 to 5, or a word such as High")


def is_bare_number(text: str) -> bool:
    return re.fullmatch(_NUMBER, text, re.ASCII) is not None


def read_minutes(text: str, unit: EffortUnit) -> int:
    """Such as 1:30, 1h 30m, 1,5 h, or a bare number in the unit."""
    tight = "".join(text.lower().split())
    if is_bare_number(tight):
        tight += "h" if unit is EffortUnit.HOURS else "m"
    if not (found := _CLOCK.fullmatch(tight) or _WITH_UNITS.fullmatch(tight)):
        raise _unreadable(text, "a length of time")
    hours, minutes = (float((part or "0").replace(",", ".")) for part in found.groups())
    if (total := round(60 * hours + minutes)) > MAX_EFFORT_MINUTES:
        raise _unreadable(text, f"within {MAX_EFFORT_MINUTES // 60:,} hours")
    return total


def read_labels(text: str) -> frozenset[str]:
    parts = re.split(r"[,;|\n]|\s(?=[#@])", text)
    labels = frozenset(part.strip().lstrip("#@") for part in parts) - {""}
    if len(labels) > MAX_TAGS or any(len(label) > MAX_TAG_LENGTH for label in labels):
        raise _unreadable(text, f"within {MAX_TAGS} labels of {MAX_TAG_LENGTH} characters")
    return labels


def _unreadable(text: str, wanted: str) -> InvalidInput:
    return InvalidInput(f"“{clipped(text, 40)}” is not {wanted}.")
