"""What an endpoint reads from a request."""

import re
from datetime import date, tzinfo
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Query
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from nexus_site.core.paging import DEFAULT_LIMIT, MAX_LIMIT, Paging
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import FIRST_YEAR, LAST_YEAR, Window
from nexus_site.lib.zones import ZoneName, zone_named

MAX_DAYS = 366

_ETAG = re.compile(r'(?:W/)?"?([0-9]{1,12})"?')


class ApiRequest(HttpRequest):
    viewer: Viewer


class Body(BaseModel):
    """A JSON body. Other fields are ignored, so that a client can send back what it was given."""

    model_config = ConfigDict(alias_generator=to_camel)

    @property
    def given(self) -> dict[str, Any]:
        """Only the fields that were sent."""
        return {name: getattr(self, name) for name in self.model_fields_set}


class PageParams(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    cursor: str | None = None
    limit: Annotated[int, Field(ge=1, le=MAX_LIMIT)] = DEFAULT_LIMIT

    @property
    def paging(self) -> Paging:
        return Paging(self.cursor, self.limit)


class WindowParams(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    first: date = Field(alias="from", ge=date(FIRST_YEAR, 1, 1), le=date(LAST_YEAR - 2, 12, 31))
    days: int = Field(default=7, ge=1, le=MAX_DAYS)
    tz: ZoneName | None = None

    def window(self, default_zone: tzinfo) -> Window:
        return Window(self.first, self.days, zone_named(self.tz) if self.tz else default_zone)


PageQuery = Query[PageParams]


def expected_version(request: HttpRequest) -> int | None:
    """The version in If-Match. None accepts any."""
    header = request.headers.get("If-Match", "*").strip()
    if header == "*":
        return None
    if match := _ETAG.fullmatch(header):
        return int(match[1])
    raise InvalidInput('If-Match takes one ETag, such as "3".', "If-Match")
