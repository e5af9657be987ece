"""What one app offers, in the toast, after another has saved something."""

from collections.abc import Callable
from typing import NamedTuple

from nexus_site.core.entity import Entity
from nexus_site.core.viewer import Viewer


class ToastOffer(NamedTuple):
    # A sentence that follows the toast's message.
    reason: str
    label: str
    # The button posts here.
    url: str


OfferSource = Callable[[Viewer, Entity], ToastOffer | None]

_sources: dict[OfferSource, None] = {}


def add_offer_source(source: OfferSource) -> None:
    """Call it in `ready`. It is asked about whatever a view passes to `saved` as `about`."""
    _sources[source] = None


def offer_for(viewer: Viewer, entity: Entity) -> ToastOffer | None:
    return next(filter(None, (source(viewer, entity) for source in _sources)), None)
