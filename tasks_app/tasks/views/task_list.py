"""The board's tasks as one sortable table."""

from typing import NamedTuple

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from nexus_site.web.pages import render_page
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import Extent, is_lengthening, render_rows
from tasks_app.tasks.board.contents import Board
from tasks_app.tasks.board.filters import SORT_KEYS, BoardUrl, Order
from tasks_app.tasks.task import Status
from tasks_app.tasks.views.board import frame_context


class SortHeading(NamedTuple):
    name: str
    address: BoardUrl
    # A value of `aria-sort`, on the column that the list is sorted by.
    direction: str


@require_safe
def show_list(request: UserRequest) -> HttpResponse:
    """Show the list as far as it has been scrolled, or its next rows."""
    address = BoardUrl.of(request)
    board = Board(request.viewer, address.filter)
    statuses = [each for each in Status if each is not Status.ARCHIVED or address.shows_archived]
    extent = Extent.of(request, "rows")
    if board.count_open() > extent.end and address.order != Order("status", is_descending=True):
        # The open tasks come first and fill the rows, so the finished ones need no reading.
        statuses = [each for each in statuses if each.is_open]
    found = [task for status in statuses for task in board.every(status)]
    in_order = address.order.sort(found, request.viewer.zone)
    context = {
        "cards": board.cards(in_order[extent.start : extent.end]),
        "extent": extent,
        "has_more": len(found) > extent.end,
    }
    if is_lengthening(request, extent.name):
        return render_rows(request, "tasks/rows.html", context)
    context |= frame_context(board, address) | {
        "headings": [_heading(address, name) for name in SORT_KEYS],
        "archived_count": board.totals(Status.ARCHIVED).tasks,
    }
    return render_page(request, "tasks/list.html", context)


def _heading(address: BoardUrl, name: str) -> SortHeading:
    order = address.order
    if name != order.by:
        return SortHeading(name, address.but(order=Order(name)), "")
    direction = "descending" if order.is_descending else "ascending"
    return SortHeading(name, address.but(order=Order(name, not order.is_descending)), direction)
