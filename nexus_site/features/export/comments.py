"""Comments in an export. They have no kind, so they leave and arrive after the items."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from nexus_site.accounts import users
from nexus_site.accounts.user import MAX_NAME_LENGTH, folded
from nexus_site.core.history_words import Author
from nexus_site.core.jobs import Job, save_job
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.comments.access import commentable_at
from nexus_site.features.comments.comment import Comment, CommentedItem
from nexus_site.features.comments.text import as_shown
from nexus_site.features.comments.threads import SERIAL, Thread, serial_of, threads_in
from nexus_site.features.export import layout
from nexus_site.features.export.exporter import Document, Export
from nexus_site.features.export.item_import import remapped
from nexus_site.features.export.layout import ExportContents
from nexus_site.features.export.tables import csv_blocks
from nexus_site.features.imports.records import Ids
from nexus_site.lib.errors import InvalidInput, NotFound

# The longest comments then fit a part of the export, and a transaction.
_COMMENTS_A_PART, _COMMENTS_A_STEP = 200, 40


def comment_table(export: Export) -> Document:
    rows = (
        {
            "Item": export.title_of(each.about.type, each.about.id),
            "Author": each.author.username,
            "Comment": each.body,
            "Reactions": " ".join(f"{emoji} {count}" for emoji, count in each.reactions.items()),
            "Created": each.created_at,
        }
        for each in _comments_in(export.viewer)
    )
    return Document("tables/comments.csv", csv_blocks(rows, export.viewer.zone))


def comment_parts(viewer: Viewer) -> Iterator[Document]:
    comments, number = _comments_in(viewer), 0
    while some := list(islice(comments, _COMMENTS_A_PART)):
        lines = b",\n".join(each.model_dump_json().encode() for each in some)
        yield Document(
            layout.part_path("comments", number := number + 1), [b"[\n", lines, b"\n]\n"]
        )


def _comments_in(viewer: Viewer) -> Iterator[Comment]:
    """Of the viewer's `partition` alone."""
    for thread in threads_in(viewer.within(viewer.partition.id)):
        yield from (as_shown(thread.on, each) for each in thread.every())


def import_comments(viewer: Viewer, job: Job, contents: ExportContents, ids: Ids) -> Iterator[Job]:
    """It needs no checkpoint: a comment keeps its serial, by which it is known again."""
    items = (item for _, _, item in contents.items_of(Comment.TYPE))
    own_name, left_out = folded(users.get(viewer.user_id).name), 0
    while some := list(islice(items, _COMMENTS_A_STEP)):
        by_item: defaultdict[CommentedItem, list[Comment]] = defaultdict(list)
        for item in some:
            try:
                comment = _arriving(item, ids, viewer, own_name)
                by_item[comment.about].append(comment)
            except InvalidInput:
                left_out += 1
        for about, comments in by_item.items():
            try:
                _add_missing(viewer.personal, about, comments)
            except NotFound:
                left_out += len(comments)
        yield job
    if left_out:
        problem = (
            f"Comments that are damaged, or whose item is missing, were left out: {left_out:,}."
        )
        yield save_job(viewer, job.with_problems(problem))


def _arriving(item: Mapping[str, object], ids: Ids, viewer: Viewer, own_name: str) -> Comment:
    """A file proves nothing about who wrote it, so it can give a comment to no other user."""
    sent = Comment.from_json(item)
    serial, name = serial_of(sent.id), " ".join(sent.author.username.split())[:MAX_NAME_LENGTH]
    if not (SERIAL.fullmatch(serial) and (item_id := ids.of(sent.about.id))):
        raise InvalidInput("It is about nothing in this export.")
    return sent.changed(
        id=serial,
        version=1,
        about=sent.about.changed(id=item_id),
        author=Author(id=viewer.user_id if folded(name) == own_name else None, username=name),
        # Whoever the item is shown to here has not been shown these.
        audience="",
        picture_ids=(),
        body=remapped(sent.body, ids, viewer.user_id),
    )


@use_case
def _add_missing(work: Work, about: CommentedItem, comments: Sequence[Comment]) -> None:
    found = commentable_at(work, about.id, about.type)
    thread = Thread.of(found) or Thread.started(work, found)
    placed = {(id_ := thread.comment_id(each.id)): each.changed(id=id_) for each in comments}
    for known in thread.find_many(list(placed)):
        del placed[known.id]
    if placed:
        thread.put(work, list(placed.values()), are_new=True)
