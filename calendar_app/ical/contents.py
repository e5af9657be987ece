"""What an upload holds: calendars to fill, invitations to act on, and what is wrong with it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from calendar_app.ical.bundles import entries_by_uid
from nexus_site.features.imports.components import component_importers
from nexus_site.features.imports.importers import Upload
from nexus_site.lib.archives import Archive, ArchiveMember
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.ical.reading import CalendarFile, RawComponent, read_file, refuse_many_entries
from nexus_site.lib.text_files import UTF_8

# A booking or a ticket has a few events. A file with more is somebody's calendar.
MAX_PUBLISHED_EVENTS = 10

_FOLLOW_UP_METHODS = {"ADD", "CANCEL", "REPLY", "REFRESH", "COUNTER", "DECLINECOUNTER"}
_OTHER_ENTRIES = {"VFREEBUSY": "busy times"}
# Leaves room for the number that tells two calendars of one name apart.
NAME_LENGTH = MAX_TITLE_LENGTH - 10


class Invitation(NamedTuple):
    """A message about one event (RFC 5546)."""

    method: str
    uid: str
    entries: list[RawComponent]
    # If it came in an e-mail: the address in its From, or "" if that names no one address.
    sender: str | None = None


class NamedEntries(NamedTuple):
    name: str
    entries: list[RawComponent]


@dataclass
class UploadContents:
    calendars: list[NamedEntries] = field(default_factory=list)
    invitations: list[Invitation] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # Those that another app imports, such as to-dos.
    others: list[RawComponent] = field(default_factory=list)

    def add(self, file: CalendarFile, file_name: str, *, is_zipped: bool = False) -> None:
        events = [entry for entry in file.entries if entry.name == "VEVENT"]
        methods, ordinary = _invitation_methods(file, events, is_zipped), []
        for _, group in groupby(events, key=lambda entry: id(entry.calendar)):
            entries = list(group)
            if (method := entries[0].calendar.method) in methods:
                by_uid = entries_by_uid(entries).items()
                self.invitations += (Invitation(method, *each) for each in by_uid)
            else:
                ordinary += entries
        if ordinary:
            self.calendars.append(NamedEntries(_calendar_name(file, file_name), ordinary))
        imported = component_importers()
        self.others += (entry for entry in file.entries if entry.name in imported)
        prefix = f"{clipped(file_name, 80)}: " if is_zipped else ""
        self.problems += (prefix + problem for problem in _problems_of(file))


def contents_of_file(data: bytes, file_name: str) -> UploadContents:
    contents = UploadContents()
    contents.add(read_file(data, UTF_8), file_name)
    return contents


def contents_of_zip(upload: Upload, archive: Archive) -> UploadContents:
    contents, entry_count = UploadContents(), 0
    for member in calendar_files(archive):
        data, name = upload.text_of(member), member.path.name
        try:
            file = read_file(data, UTF_8)
        except InvalidInput as refusal:
            contents.problems.append(f"{clipped(name, 80)} was left out. {refusal.message}")
            continue
        entry_count += len(file.entries)
        refuse_many_entries(entry_count)
        contents.add(file, name, is_zipped=True)
    return contents


def calendar_files(archive: Archive) -> list[ArchiveMember]:
    return archive.ending_in(".ics", ".ical", ".icalendar", ".vcs")


def _invitation_methods(
    file: CalendarFile, events: list[RawComponent], is_zipped: bool
) -> set[str]:
    """Exports of whole calendars say PUBLISH too, and some say REQUEST."""
    is_named = any(calendar.name for calendar in file.calendars)
    methods = set(_FOLLOW_UP_METHODS)
    if not is_named or _has_at_most(1, events):
        methods.add("REQUEST")
    if not (is_named or is_zipped) and _has_at_most(MAX_PUBLISHED_EVENTS, events):
        methods.add("PUBLISH")
    return methods


def _has_at_most(limit: int, events: list[RawComponent]) -> bool:
    """A series and its overrides count as one."""
    uids = set()
    for position, entry in enumerate(events):
        uids.add(tuple(entry.every("UID")) or position)
        if len(uids) > limit:
            return False
    return True


def _calendar_name(file: CalendarFile, file_name: str) -> str:
    names = {clipped(calendar.name, NAME_LENGTH) for calendar in file.calendars} - {""}
    if len(names) == 1:
        return names.pop()
    return clipped(PurePath(file_name).stem, NAME_LENGTH) or "Imported"


def _problems_of(file: CalendarFile) -> Iterator[str]:
    if file.is_cut_off:
        yield "The file stops before its end, so events may be missing. Export it again."
    counts = Counter(entry.name for entry in file.entries)
    if not any(counts[name] for name in ("VEVENT", *component_importers())):
        yield "The file holds no events."
    for name, words in _OTHER_ENTRIES.items():
        if counts[name]:
            yield f"Nexus does not import {words}, so these ({counts[name]:,}) were left out."
