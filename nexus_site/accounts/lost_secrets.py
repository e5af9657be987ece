"""What a user must enter again, because the key that encrypted it is gone."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from nexus_site.core.viewer import Viewer


class LostSecret(NamedTuple):
    label: str
    # The dialog in which it is entered.
    url: str


Finder = Callable[[Viewer], Iterable[LostSecret]]

_finders: dict[Finder, None] = {}


def add_finder(finder: Finder) -> None:
    _finders[finder] = None


def lost_secrets(viewer: Viewer) -> list[LostSecret]:
    return [lost for finder in _finders for lost in finder(viewer)]
