"""Where the JSON is in the zip, and how it is read. Old exports rely on all of it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from pydantic import Field
from pydantic_core import from_json

from nexus_site.core.entity import Value
from nexus_site.core.preferences import Preferences
from nexus_site.features.imports.sources.known import KnownSource
from nexus_site.lib.archives import Archive, ArchiveMember
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.fields import Instant
from nexus_site.lib.ical.facets import clipped

FORMAT = "nexus-export"
# Raise it only for a change that an older Nexus would misread. New fields need none.
VERSION = 1
MANIFEST = "nexus-export.json"

Item = dict[str, Any]

MAX_ITEMS = 500_000
MAX_JSON_BYTES = 512 * 2**20
MAX_PART_BYTES = 16 * 2**20


class ExportManifest(Value):
    format: str
    version: int = Field(ge=1)
    exported_at: Instant
    preferences: Preferences
    # Each type has the paths of the JSON arrays that hold its items.
    parts: dict[str, list[str]]
    # The vaults and tables that its items were imported from.
    import_sources: list[KnownSource] = Field(default_factory=list)
    # Whether it holds a shared space. Its preferences are then nobody's.
    is_shared_space: bool = False


def part_path(plural: str, number: int) -> str:
    return f"data/{plural}-{number}.json"


def manifest_in(archive: Archive) -> ArchiveMember | None:
    """It lies at the top, or in the one folder that unpacking it and zipping it again adds."""
    found = (each for each in archive.members if each.path.name == MANIFEST)
    manifest = min(found, key=lambda member: len(member.path.parts), default=None)
    return manifest if manifest and len(manifest.path.parts) <= 2 else None


class ExportContents:
    def __init__(self, archive: Archive, manifest: ArchiveMember) -> None:
        self.archive = archive
        self._root = manifest.path.parent
        self._members = {str(member.path): member for member in archive.members}
        self._held: tuple[str, list[Item]] | None = None
        self.manifest = _checked_manifest(self._json(MANIFEST))
        paths = [path for listed in self.manifest.parts.values() for path in listed]
        if sum(self.member(path).size for path in paths) > MAX_JSON_BYTES:
            raise TooLarge("This export's JSON is over the limit of 512 MB.", "file")

    def has(self, path: str) -> bool:
        return str(self._root / path) in self._members

    def member(self, path: str) -> ArchiveMember:
        if member := self._members.get(str(self._root / path)):
            return member
        raise InvalidInput(f"This export is incomplete: {clipped(path, 150)} is missing.", "file")

    def items_of(self, type_name: str) -> Iterator[tuple[str, int, Item]]:
        """Each with the part and the place at which `item` finds it again."""
        for path in dict.fromkeys(self.manifest.parts.get(type_name, ())):
            yield from ((path, place, item) for place, item in enumerate(self._part(path)))

    def item(self, path: str, place: int) -> Item:
        """Returns the item as this release would have exported it."""
        item = self._part(path)[place]
        return self._upgraded.get(item["id"], item)

    @cached_property
    def _upgraded(self) -> dict[str, Item]:
        # Every later release lists the sources, even if there are none.
        if "import_sources" in self.manifest.model_fields_set:
            return {}
        return {id_: item for each in format_1_upgrades for id_, item in each(self).items()}

    def _part(self, path: str) -> list[Item]:
        if self._held is None or self._held[0] != path:
            items = self._json(path)
            if not (isinstance(items, list) and all(map(_has_id, items))):
                raise InvalidInput(f"{path} in this export is no list of items with ids.", "file")
            self._held = path, items
        return self._held[1]

    def _json(self, path: str) -> Any:
        content = self.archive.read(self.member(path), MAX_PART_BYTES)
        try:
            return from_json(content.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
        except ValueError as error:
            raise InvalidInput(f"{path} in this export is not JSON: {error}.", "file") from None


# Each gives, by id, the items of an export of format 1 that its migration would have changed.
format_1_upgrades: list[Callable[[ExportContents], dict[str, Item]]] = []


def _has_id(item: object) -> bool:
    return isinstance(item, dict) and isinstance(item.get("id"), str) and len(item["id"]) <= 128


def _checked_manifest(said: Any) -> ExportManifest:
    if not isinstance(said, dict) or said.get("format") != FORMAT:
        raise InvalidInput(f"{MANIFEST} does not describe an export from Nexus.", "file")
    if isinstance(said.get("version"), int) and said["version"] > VERSION:
        raise InvalidInput("A newer Nexus made this export. Upgrade this one first.", "file")
    try:
        return ExportManifest.from_json(said)
    except InvalidInput as refusal:
        message = f"{MANIFEST} is damaged at “{refusal.field}”. {refusal.message}"
        raise InvalidInput(message, "file") from None
