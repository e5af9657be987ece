"""Search in the API."""

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import Field

from nexus_site.api.actions import as_tool
from nexus_site.api.requests import ApiRequest, PageParams
from nexus_site.api.responses import PageOf, as_json
from nexus_site.core.entity import Value
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import AnyMoment
from nexus_site.reads import search
from nexus_site.reads.search.sources import search_everywhere

router = Router(tags=["search"])


class SearchParams(PageParams):
    q: str = Field(default="", max_length=search.MAX_QUERY_LENGTH)

    @property
    def offset(self) -> int:
        cursor = self.cursor or "0"
        if not cursor.isdecimal() or len(cursor) > 9:
            raise InvalidInput("This cursor did not come from this list.", "cursor")
        return int(cursor)


class SearchResult(Value):
    type: str
    id: str
    title: str
    excerpt: str
    url: str
    recurrence_id: AnyMoment | None


class SearchPage(PageOf[SearchResult]):
    near_spelling: str | None = Field(alias="nearSpelling")
    is_partial: bool = Field(default=False, alias="isPartial")


@router.get("search", response=SearchPage, by_alias=True)
@as_tool(
    "Find items of every type by their words, best first. `q` can also hold `type:note`, `#tag`, "
    "`space:Home`, `project:Kitchen`, `after:2027-03-01` and `before:2027-04`.",
    name="search",
)
def search_items(request: ApiRequest, params: Query[SearchParams]) -> HttpResponse:
    """Items of every kind, best first. `nearSpelling` says what was looked for instead."""
    viewer = request.viewer
    query = search.SearchQuery.parse(params.q, viewer.today)
    results = search_everywhere(viewer, query, params.limit, params.offset)
    return as_json(
        {
            "items": [_result(hit) for hit in results.hits],
            "next": str(params.offset + params.limit) if results.has_more else None,
            "nearSpelling": results.near_spelling or None,
            **({"isPartial": True} if results.is_partial else {}),
        }
    )


def _result(hit: search.Hit) -> SearchResult:
    reference = hit.reference
    return SearchResult(
        type=reference.type,
        id=reference.id,
        title=reference.title,
        excerpt=hit.plain_excerpt,
        url=reference.url,
        recurrence_id=reference.recurrence_id,
    )
