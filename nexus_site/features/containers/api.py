"""What becomes of a deleted space's or project's contents, in the API."""

from pydantic import Field

from nexus_site.api.requests import Body
from nexus_site.features.containers.contents import Fate


class FateParams(Body):
    contents: Fate = Field(default=Fate.KEEP, description="What becomes of its items and files.")
    move_to: str | None = Field(default=None, description="The one that `move` gives them to.")
