"""A card as the fields of a task, with what the rest of the board says about it."""

from collections import defaultdict

from nexus_site.core.viewer import Viewer
from nexus_site.lib.markdown.escaping import literal
from nexus_site.lib.moments import resolve
from tasks_app.importers.boards import each_of, in_order, moment_in, shown_moment, status_of_list
from tasks_app.importers.incoming import UNREADABLE, IncomingItem
from tasks_app.importers.markdown import Comment, discussion, headed, link
from tasks_app.importers.trello.board import (
    CommentAction,
    TrelloBoard,
    TrelloCard,
    TrelloCheckItem,
    TrelloChecklist,
    TrelloLabel,
    TrelloList,
    TrelloMember,
)
from tasks_app.tasks.task import Status

_COMMENT_TYPES = ("commentCard", "copyCommentCard")


class TrelloCardReader:
    def __init__(self, viewer: Viewer, board: TrelloBoard, problems: list[str]) -> None:
        self.viewer = viewer
        self.labels = {it.id: it for it in each_of(TrelloLabel, "Label", board.labels, problems)}
        self.members = {
            it.id: it for it in each_of(TrelloMember, "Member", board.members, problems)
        }
        self.checklists: defaultdict[str, list[TrelloChecklist]] = defaultdict(list)
        for checklist in each_of(TrelloChecklist, "Checklist", board.checklists, problems):
            self.checklists[checklist.id_card].append(checklist)
        said = [a for a in board.actions if isinstance(a, dict) and a.get("type") in _COMMENT_TYPES]
        self.comments: defaultdict[str, list[CommentAction]] = defaultdict(list)
        # The file has the newest first.
        comments = reversed(each_of(CommentAction, "Comment", said, problems))
        for comment in sorted(comments, key=lambda comment: comment.date):
            self.comments[comment.data.card.id].append(comment)

    def task(self, card: TrelloCard, its_list: TrelloList, section: str) -> IncomingItem:
        task = IncomingItem(card.name, {"section": section}, card.desc)
        labels = card.labels or [self.labels[id_] for id_ in card.id_labels if id_ in self.labels]
        task.label(label.name.strip() or _colour_name(label.color) for label in labels)
        self._schedule(task, card)
        self._mark(task, card, its_list)
        if names := [self.members[id_].full_name for id_ in card.id_members if id_ in self.members]:
            task.asides.append(f"Assigned to {literal(', '.join(names))}")
        for checklist in self.checklists.get(card.id) or in_order(card.checklists):
            lines = map(self._check_item, in_order(checklist.check_items))
            task.parts.append(headed(checklist.name or "Checklist", lines))
        links = (f"- {link(each.name, each.url)}" for each in in_order(card.attachments))
        task.parts.append(headed("Attachments", links))
        task.parts.append(discussion(comments := self.comments_on(card)))
        if (missing := card.badges.comments - len(comments)) > 0:
            task.remarks.append(f"The file lacks {missing:,} of its comments.")
        if card.custom_field_items:
            task.remarks.append("Its custom fields were left out.")
        return task

    def comments_on(self, card: TrelloCard) -> list[Comment]:
        actions = self.comments.get(card.id, [])
        return [self._comment(each) for each in actions if each.data.text.strip()]

    def _schedule(self, task: IncomingItem, card: TrelloCard) -> None:
        start, due = moment_in(card.start), moment_in(card.due)
        for name, text, moment in (("Start", card.start, start), ("Due date", card.due, due)):
            if text and moment is None:
                task.set_aside(name, text, UNREADABLE)
        task.schedule(start, due, self.viewer.zone)

    def _mark(self, task: IncomingItem, card: TrelloCard, its_list: TrelloList) -> None:
        status = Status.COMPLETED if card.due_complete else status_of_list(its_list.name)
        now, completed_at = self.viewer.now, None
        if status is Status.COMPLETED:
            last = moment_in(card.date_completed) or moment_in(card.date_last_activity) or now
            completed_at = resolve(last, self.viewer.zone)
        task.mark(Status.ARCHIVED if card.closed or its_list.closed else status, completed_at, now)

    def _check_item(self, item: TrelloCheckItem) -> str:
        box = "x" if item.state.lower() == "complete" else " "
        due = f" (due {shown_moment(item.due, self.viewer.zone)})" if item.due else ""
        return f"- [{box}] {' '.join(item.name.split())}{due}"

    def _comment(self, action: CommentAction) -> Comment:
        return Comment(
            action.member_creator.full_name,
            shown_moment(action.date, self.viewer.zone),
            action.data.text,
        )


def _colour_name(color: str) -> str:
    """Trello's "green_dark" is "dark green"."""
    return " ".join(reversed(color.split("_")))
