"""The query string of the board and its list. A value that makes no sense is left out."""

from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import urlencode

from nexus_site.lib.fields import MAX_TAG_LENGTH, MAX_TAGS
from nexus_site.reads.spaces import spaces
from nexus_site.web.request import UserRequest
from tasks_app.projects.repository import projects
from tasks_app.tasks.board.filters import Filter, Flag
from tasks_app.tasks.board.sorting import Order
from tasks_app.tasks.task import Priority, Status


@dataclass(frozen=True)
class BoardUrl:
    """How far lists have been scrolled is no part of it, so a link starts them afresh."""

    path: str
    filter: Filter
    # The one that a phone shows. Naming Archived also unfolds it, and adds it to the list.
    column: Status
    order: Order

    @classmethod
    def of(cls, request: UserRequest) -> Self:
        query = request.GET
        column = Status.__members__.get(query.get("column", ""), Status.BACKLOG)
        return cls(request.path, filter_in(request), column, Order.parse(query.get("sort", "")))

    def __str__(self) -> str:
        return self.path + self.query

    @property
    def query(self) -> str:
        parameters = self.filter.parameters
        if self.column is not Status.BACKLOG:
            parameters["column"] = [self.column]
        if self.order != Order():
            parameters["sort"] = [f"{'-' * self.order.is_descending}{self.order.by}"]
        query = urlencode(parameters, doseq=True)
        return query and f"?{query}"

    @property
    def shows_archived(self) -> bool:
        return self.column is Status.ARCHIVED

    @property
    def toggling_archived(self) -> Self:
        return self.but(column=Status.BACKLOG if self.shows_archived else Status.ARCHIVED)

    @property
    def unfiltered(self) -> Self:
        return self.but(filter=Filter())

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


def filter_in(request: UserRequest) -> Filter:
    """Projects and spaces count only if they are the account's."""
    query, viewer = request.GET, request.viewer
    space_ids = {space.id for space in spaces.by_title(viewer)}
    labels = [label for label in query.getlist("label") if 0 < len(label) <= MAX_TAG_LENGTH]
    return Filter(
        frozenset(flag for flag in Flag if flag in query.getlist("is")),
        frozenset(each for each in Priority if str(each) in query.getlist("priority")),
        frozenset(labels[:MAX_TAGS]),
        frozenset(projects.by_id(viewer).keys() & query.getlist("project")),
        frozenset(space_ids.intersection(query.getlist("space"))),
    )
