"""The file formats that the apps know how to import."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import cached_property
from io import BytesIO
from typing import IO, NamedTuple, Self

from django.utils.text import get_text_list

from nexus_site.core.jobs import Job
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.encodings import Encodings
from nexus_site.features.imports.places import ImportPlace
from nexus_site.features.imports.previews import Preview, Question, settle
from nexus_site.lib.archives import Archive, ArchiveMember, is_zip
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.text_files import UTF_8, is_utf8, read_text


@dataclass(frozen=True)
class Upload:
    name: str
    # As it was sent, and seekable.
    original: IO[bytes]
    calendar_id: str | None = None
    # What the user said to the importer's questions, by name, such as {"dateOrder": "DMY"}.
    answers: Mapping[str, str] = field(default_factory=dict)
    place: ImportPlace = field(default_factory=ImportPlace)

    @cached_property
    def encodings(self) -> Encodings:
        return Encodings.chosen_in(self.answers)

    @cached_property
    def file(self) -> IO[bytes]:
        """A zip as it is, and anything else as UTF-8. An importer is given it at its start."""
        if is_zip(self.original) or is_utf8(self.original):
            return self.original
        data = self.original.read()
        self.original.seek(0)
        encoding = self.encodings.of_text.encoding_for(data)
        if encoding.startswith(UTF_8) and not self.encodings.of_text.used:
            return self.original
        return BytesIO(read_text(data, encoding).encode())

    @cached_property
    def archive(self) -> Archive | None:
        """The file as a zip, opened once for all importers. None if it is no zip."""
        return Archive(self.original, self.encodings.of_names) if is_zip(self.original) else None

    def text_of(self, member: ArchiveMember, limit: int | None = None) -> bytes:
        """A text file in the zip, as UTF-8."""
        assert self.archive is not None
        return self.encodings.of_text.utf8(self.archive.read(member, limit))

    def undecoded(self) -> bytes:
        """For a format that declares its own encodings, of which no guess is then reported."""
        self.encodings.of_text.used.clear()
        self.original.seek(0)
        return self.original.read()

    def rewound(self) -> Self:
        """It decodes nothing, since a stream can be too large to hold."""
        self.original.seek(0)
        if "file" in vars(self):
            self.file.seek(0)
        return self


class Precedence(IntEnum):
    """Of the importers that recognise a file, the earliest here takes it."""

    # Nexus's own export, which holds files of every other format.
    OWN_EXPORT = auto()
    # What is read from `Upload.original` a part at a time, and may be as large as a zip.
    STREAM = auto()
    # A format with marks that nothing else has: Todoist, Trello, Keep.
    APP = auto()
    # A folder of Markdown, which may have calendars and tables among its attachments.
    FOLDER = auto()
    CALENDAR = auto()
    # Any table with a column of titles.
    TABLE = auto()


class Fit(IntEnum):
    """How well a table's columns suit an importer, where it could be of several things."""

    # Only if the user says so.
    POSSIBLE = auto()
    # It would read the titles and notes, and no other column.
    TITLES = auto()
    # Its other columns are usual in such a table.
    LIKELY = auto()
    # It would read values that another reading would lose.
    GOOD = auto()
    CERTAIN = auto()


class TableReading(NamedTuple):
    """One answer to the question of what a table holds."""

    answer: str
    label: str
    fit: Fit
    # Whether the question is asked if another importer reads the table too.
    is_a_guess: bool = False


class Importer(ABC):
    # Stored with each job, so it must never change.
    name: str
    # As in "Nexus reads ...".
    description: str
    # For the import page: where the user gets such a file, in a sentence or two.
    how_to_get = ""
    precedence = Precedence.CALENDAR
    # Whether it reads one part of a zip, as of a Takeout. All such parts are imported in turn.
    reads_a_part = False
    # Whether it overrides `undo_contents`.
    has_contents = False

    @property
    def heading(self) -> str:
        """The description with a capital, unless it begins with a name such as iCalendar."""
        text = self.description
        return text[0].upper() + text[1:] if text.split()[0].islower() else text

    @abstractmethod
    def recognises(self, upload: Upload) -> bool:
        """Judge by the content. The API runs this in the request, so read little."""

    @abstractmethod
    def check(self, viewer: Viewer, upload: Upload) -> None:
        """Refuse, before the job, what is sure to fail, such as a calendar that does not exist."""

    @abstractmethod
    def run(self, viewer: Viewer, job: Job, upload: Upload) -> Iterator[Job]:
        """Carry on from the job's checkpoint, as a handler in `core.jobs` does."""

    @abstractmethod
    def preview(self, viewer: Viewer, upload: Upload) -> Preview:
        """What to show and ask before `run`, which gets every answer."""

    def questions(self, viewer: Viewer, upload: Upload) -> Sequence[Question]:
        """Those of the preview. Override it if they can be had with less work."""
        return self.preview(viewer, upload).questions

    def table_reading(self, upload: Upload) -> TableReading | None:
        """For an importer of plain tables, and a file that it recognises."""
        return None

    def undo_unlogged(self, work: Work, job: Job) -> None:  # noqa: B027 (most have nothing)
        """As an undo starts, take back what the job changed outside the change log."""

    def undo_contents(self, viewer: Viewer, undoing: Job, job: Job) -> Iterator[Job]:
        """Take back, as steps of `undoing`, what is too much for `undo_unlogged`."""
        return iter(())

    def calendars(self, viewer: Viewer) -> dict[str, str]:
        """The names, by id, of the calendars that this importer can fill."""
        return {}


_importers: dict[str, Importer] = {}


def register_importer(importer: Importer) -> None:
    _importers[importer.name] = importer


def importer_named(name: str) -> Importer:
    return _importers[name]


def all_importers() -> list[Importer]:
    """In the order in which they are asked, which owes nothing to that of their registration."""
    return sorted(_importers.values(), key=lambda importer: (importer.precedence, importer.name))


def is_stream(upload: Upload) -> bool:
    streams = (each for each in all_importers() if each.precedence is Precedence.STREAM)
    return any(each.recognises(upload.rewound()) for each in streams)


def importers_for(upload: Upload) -> list[Importer]:
    """The first that recognises the file and, if it reads only a part, the others that do so."""
    found: list[Importer] = []
    for importer in all_importers():
        if (importer.reads_a_part or not found) and importer.recognises(upload.rewound()):
            found.append(importer)
            if not importer.reads_a_part:
                break
    if not found:
        what = "anything in this zip" if upload.archive else "this file"
        raise InvalidInput(f"Nexus cannot read {what}. It reads {known_formats()}.", "file")
    if doubt := _table_in_doubt(found[0], upload):
        question, by_answer = doubt
        return [by_answer[settle([question], upload.answers)[question.name]]]
    return found


def table_questions(importer: Importer, upload: Upload) -> list[Question]:
    """For the preview of a file that this importer has taken."""
    return [doubt[0]] if (doubt := _table_in_doubt(importer, upload)) else []


def _table_in_doubt(taker: Importer, upload: Upload) -> tuple[Question, dict[str, Importer]] | None:
    if taker.table_reading(upload.rewound()) is None:
        return None
    readings = {
        reading: importer
        for importer in all_importers()
        if importer.recognises(upload.rewound())
        and (reading := importer.table_reading(upload.rewound()))
    }
    if len(readings) < 2 or not any(each.is_a_guess for each in readings):
        return None
    choices, best = {it.answer: it.label for it in readings}, max(readings, key=lambda it: it.fit)
    question = Question("tableOf", "What is this a table of?", choices, best.answer)
    return question, {reading.answer: importer for reading, importer in readings.items()}


def known_formats() -> str:
    return str(get_text_list([importer.description for importer in listed_importers()], "and"))


def listed_importers() -> list[Importer]:
    """As they are shown to the user, with Nexus's own export last."""
    return sorted(_importers.values(), key=lambda each: each.precedence is Precedence.OWN_EXPORT)


def calendar_choices(viewer: Viewer) -> list[tuple[str, str]]:
    offered = (importer.calendars(viewer).items() for importer in _importers.values())
    return list(dict(choice for choices in offered for choice in choices).items())
