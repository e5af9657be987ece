"""A throwaway kind. This is all that it takes."""

from datetime import date

from nexus_site.core.capabilities import Search
from nexus_site.core.kinds import Kind
from nexus_site.core.repository import Repository
from nexus_site.core.space import SpaceMember
from nexus_site.lib.fields import MarkdownText, Tags, Title


class Recipe(SpaceMember):
    TYPE = "RECIPE"

    title: Title
    method: MarkdownText = ""
    servings: int = 2
    is_vegan: bool = False
    last_cooked: date | None = None
    tags: Tags = frozenset()


recipe_kind = Kind(Repository(Recipe), icon="flag", search=Search())
