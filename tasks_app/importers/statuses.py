"""The status that a list's name suggests for its cards."""

import re

from nexus_site.lib.spellings import folded
from tasks_app.tasks.task import Status

# How the name begins, so that "Done this week" counts and "To be done" does not.
_OPENINGS = {
    Status.COMPLETED: (
        "done, complete, completed, finished, closed, shipped, released, resolved, erledigt, "
        "fertig, termine, fait, hecho, terminado, klaar, gereed, fatto, feito, concluido"
    ),
    Status.IN_PROGRESS: (
        "doing, in progress, work in progress, wip, started, ongoing, working on, in development, "
        "review, in review, code review, testing, in arbeit, in bearbeitung, en cours, en curso, "
        "en proceso, en progreso, bezig, in corso, fazendo, em andamento"
    ),
}


def status_of_list(name: str) -> Status:
    words = " ".join(map(folded, re.findall(r"[^\W\d_]+", name))) + " "
    for status, openings in _OPENINGS.items():
        if words.startswith(tuple(f"{opening} " for opening in openings.split(", "))):
            return status
    return Status.BACKLOG


def status_notes(list_names: list[str]) -> list[str]:
    """For the preview."""
    notes = []
    for status in (Status.IN_PROGRESS, Status.COMPLETED):
        if names := ", ".join(f"“{each}”" for each in list_names if status_of_list(each) is status):
            notes.append(f"Cards in {names} count as {status.label.lower()}.")
    return notes
