"""Where the JSON is in the zip, and what its manifest says. Old exports rely on all of it."""

from typing import Any

from pydantic import Field

from nexus_site.core.entity import Value
from nexus_site.core.preferences import Preferences
from nexus_site.features.imports.sources.known import KnownSource
from nexus_site.lib.fields import Instant

FORMAT = "nexus-export"
# Raise it only for a change that an older Nexus would misread. New fields need none.
VERSION = 1
MANIFEST = "nexus-export.json"

Item = dict[str, Any]


class Manifest(Value):
    format: str
    version: int = Field(ge=1)
    exported_at: Instant
    preferences: Preferences
    # By type, the paths of the JSON arrays that hold its items.
    parts: dict[str, list[str]]
    # The vaults and tables that its items were imported from.
    import_sources: list[KnownSource] = Field(default_factory=list)


def part_path(plural: str, number: int) -> str:
    return f"data/{plural}-{number}.json"
