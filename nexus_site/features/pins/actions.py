"""Pinning, unpinning and putting pins in order."""

from nexus_site.core.capabilities import PaletteCommand
from nexus_site.core.items import create_item
from nexus_site.core.kinds import Kind, kind_named
from nexus_site.core.reference import Target
from nexus_site.core.space import Space
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Export, Exporter, Extras, exports
from nexus_site.features.export.tables import Row
from nexus_site.features.pins.pin import MAX_PINS, Pin, PinLink, find_pinnable, pins
from nexus_site.lib.errors import InvalidInput, NotFound


@use_case
def pin_item(work: Work, type_name: str, item_id: str) -> PinLink:
    """It comes last. Pinning it again changes nothing."""
    if (link := find_pinnable(work, type_name, item_id)) is None:
        raise NotFound
    every = _stored(work)
    if any(pin.item.id == item_id for pin in every):
        return link
    if len(every) >= MAX_PINS:
        unseen = next((pin for pin in every if not _is_shown(work, pin)), None)
        if unseen is None:
            raise InvalidInput(f"You can have at most {MAX_PINS} pins. Unpin something first.")
        work.delete(unseen)
    position = every[-1].position + 1 if every else 0
    work.save(Pin.checked(item=Target(type=type_name, id=item_id), position=position))
    return link


@use_case
def unpin_item(work: Work, item_id: str) -> None:
    for pin in _stored(work):
        if pin.item.id == item_id:
            work.delete(pin)


@use_case
def move_pin(work: Work, item_id: str, by: int) -> None:
    """Past the neighbour that is shown above it, or below. At either end it stays."""
    every = _stored(work)
    shown = [place for place, pin in enumerate(every) if _is_shown(work, pin)]
    index = next((n for n, place in enumerate(shown) if every[place].item.id == item_id), None)
    if index is None:
        raise NotFound("This is no longer pinned.")
    if 0 <= index + by < len(shown):
        every.insert(shown[index + by], every.pop(shown[index]))
        for position, pin in enumerate(every):
            work.save(pin.changed(position=position))


def _stored(work: Work) -> list[Pin]:
    return sorted(pins.every(work), key=lambda pin: (pin.position, pin.id))


def _is_shown(viewer: Viewer, pin: Pin) -> bool:
    return find_pinnable(viewer, pin.item.type, pin.item.id) is not None


def _example(viewer: Viewer) -> Pin:
    space = create_item(viewer, kind_named(Space.TYPE), title="Pinned")
    pin_item(viewer, space.TYPE, space.id)
    return next(pins.every(viewer))


pin_kind = Kind(
    pins,
    icon="pin",
    commands=(PaletteCommand("Pin to the sidebar", "pin", "pins:arrange", 85, "panel"),),
    example=_example,
)


@exports(Pin)
class PinExporter(Exporter[Pin]):
    order = 95

    def row(self, export: Export, entity: Pin) -> Row:
        link = find_pinnable(export.viewer, entity.item.type, entity.item.id)
        return {"Item": link.title if link else "", "Position": entity.position}

    def on_import(self, work: Work, entity: Pin, extras: Extras) -> Pin:
        self.refuse_past(work, entity, MAX_PINS)
        return entity
