"""A list's discussions, by date, author and subsystem, and by what they are to the reader."""

from operator import attrgetter
from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_POST, require_safe

from mail_app.archives.state import ArchiveState
from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.reading.interests import Attention, MailInterests, discussions_at, recently_viewed
from mail_app.reading.marks import mark
from mail_app.reading.overview import SeenDiscussion, as_seen
from mail_app.store import reading
from mail_app.views.forms import DiscussionFilterForm
from mail_app.views.frame import frame
from mail_app.views.near_matches import authors_like, subsystems_like
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.web.pages import render_page, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import LONG_PAGE_SIZE

_VIEWS = {
    "": "All",
    "unread": "Unread",
    "followed": "Followed",
    "recent": "Recently viewed",
    "muted": "Muted",
}
# Looking for unread mail stops after this many pages, and offers to go on.
_PAGES_SEARCHED = 10


@require_safe
def show_discussions(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    viewer = request.viewer
    mailing_list = mailing_lists.get(viewer, mailing_list_id)
    view = request.GET.get("view", "") if request.GET.get("view") in _VIEWS else ""
    # Read first, so that mail which comes meanwhile counts as not shown.
    tally = reading.tally(mailing_list)
    form, cursor = DiscussionFilterForm(request.GET), request.GET.get("after")
    interests = MailInterests.of(viewer, mailing_list)
    near: dict[str, list[str]] = {}
    if view in ("", "unread"):
        form, near = _completed(mailing_list, form)
        page = _browsed(viewer, mailing_list, interests, form, cursor, is_unread=bool(view))
    else:
        page = Listing(_own(viewer, mailing_list, interests, view))
    context = frame(request, mailing_list, "discussions") | {
        "page": page,
        "views": _VIEWS,
        "view": view,
        "filters": form,
        "near": near,
        "is_filtered": any(request.GET.get(name) for name in form.fields),
        "tally": tally,
        "archive": ArchiveState.of(mailing_list) if mailing_list.archive_url else None,
    }
    return render_page(request, "mail/discussions.html", context)


@require_POST
def mark_list_read(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    """Only the mail that the list had when the page was drawn."""
    mailing_list = mailing_lists.get(request.viewer, mailing_list_id)
    try:
        through = min(int(request.POST.get("through", "")), reading.tally(mailing_list).serial)
    except ValueError:
        raise InvalidInput("Reload the page, and try again.") from None
    mark(request.viewer, mailing_list, range(through + 1))
    return saved(request, "Marked everything as read")


def _completed(
    mailing_list: MailingList, form: DiscussionFilterForm
) -> tuple[DiscussionFilterForm, dict[str, list[str]]]:
    """A part of a name stands for the only name that has it. Several are given to choose from."""
    data, near = dict(form.data.items()), {}
    for field, names_like in (("author", authors_like), ("subsystem", subsystems_like)):
        text = form.cleaned_data[field] if form.is_valid() else ""
        asked: dict[str, Any] = {field: text}
        if text and not reading.discussions(mailing_list, Paging(None, 1), **asked).items:
            match names_like(mailing_list, text):
                case [only]:
                    data[field] = only
                case names:
                    near[field] = names
    return DiscussionFilterForm(data), near


def _browsed(
    viewer: Viewer,
    mailing_list: MailingList,
    interests: MailInterests,
    form: DiscussionFilterForm,
    cursor: str | None,
    *,
    is_unread: bool,
) -> Listing[SeenDiscussion]:
    if not form.is_valid():
        return Listing([])
    filters = form.window(viewer), form.cleaned_data["author"], form.cleaned_data["subsystem"]
    shown: list[SeenDiscussion] = []
    for _ in range(_PAGES_SEARCHED):
        page = reading.discussions(mailing_list, Paging(cursor, LONG_PAGE_SIZE), *filters)
        seen, cursor = as_seen(viewer, mailing_list, page.items, interests), page.next
        heard = (each for each in seen if each.attention is not Attention.MUTED)
        shown += (each for each in heard if each.unread_count or not is_unread)
        if cursor is None or len(shown) >= LONG_PAGE_SIZE // 2:
            break
    return Listing(shown, cursor)


def _own(
    viewer: Viewer, mailing_list: MailingList, interests: MailInterests, view: str
) -> list[SeenDiscussion]:
    if view == "recent":
        return as_seen(viewer, mailing_list, recently_viewed(viewer, mailing_list), interests)
    followed, muted = [it.key for it in interests.followed], [key for key, _ in interests.muted]
    found = discussions_at(mailing_list, muted if view == "muted" else followed)
    found.sort(key=attrgetter("last_at"), reverse=True)
    return as_seen(viewer, mailing_list, found, interests)
