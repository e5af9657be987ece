"""What the migration to format 2 does to stored items, done to those of an export of format 1."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from pydantic_core import from_json, to_json

from nexus_site.features.export.layout import ExportContents
from nexus_site.lib.errors import Refusal
from nexus_site.lib.zones import zone_named
from nexus_site.ops.maintenance.format_2_steps import (
    is_open,
    parents_among,
    under,
    with_markdown_description,
    with_month_ends,
    without_one_time_alarms,
)
from nexus_site.store import Item, RuleBroken

# Anyone may have written the file. A damaged item stays as it is, for the import to refuse.
_DAMAGE = (ArithmeticError, AttributeError, LookupError, Refusal, RuleBroken, TypeError, ValueError)


def mended_items(contents: ExportContents) -> dict[str, Item]:
    """Those that differ in format 2, by id."""
    mended = {item["id"]: item for item in _with_alarms_mended(contents)}
    zone = zone_named(contents.manifest.preferences.default_tzid)
    parents = {}
    with suppress(*_DAMAGE):
        parents = {key.sort: id_ for key, id_ in parents_among(_as_stored(contents, "TASK"))}
    for found in _as_stored(contents, "EVENT", "TASK", "REMINDER"):
        with suppress(*_DAMAGE):
            item = with_markdown_description(mended.get(found["id"], found))
            item = with_month_ends(item, zone) if is_open(item) else item
            item = under(item, parents[item["id"]]) if item["id"] in parents else item
            if item != found:
                mended[item["id"]] = item
    return {id_: from_json(to_json(item)) for id_, item in mended.items()}


def _with_alarms_mended(contents: ExportContents) -> Iterator[Item]:
    overrides = defaultdict(list)
    for item in _as_stored(contents, "EVENT"):
        if item.get("isAttached"):
            overrides[str(item.get("masterId"))].append(item)
    for item in _as_stored(contents, "EVENT"):
        if not item.get("isAttached"):
            with suppress(*_DAMAGE):
                yield from without_one_time_alarms(item, overrides.pop(item["id"], []))


def _as_stored(contents: ExportContents, *type_names: str) -> Iterator[Item]:
    for type_name in type_names:
        for _, _, item in contents.items_of(type_name):
            given = {name: value for name, value in item.items() if value is not None}
            yield given | {"PK": "", "SK": item["id"], "entityType": type_name}
