"""A card as the fields of a task, with what the rest of the board says about it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from nexus_site.core.viewer import Viewer
from nexus_site.lib.fields import plain_text
from nexus_site.lib.markdown.escaping import literal
from nexus_site.lib.moments import resolve
from tasks_app.importers.boards import each_of, in_order, moment_in, shown_moment, status_of_list
from tasks_app.importers.incoming import UNREADABLE, IncomingItem
from tasks_app.importers.markdown import Comment, discussion, headed, link
from tasks_app.importers.wekan import board as wekan
from tasks_app.importers.wekan.board import WekanBoard, WekanCard, WekanDocument
from tasks_app.tasks.task import Status

D = TypeVar("D", bound=WekanDocument)


class WekanCardReader:
    def __init__(self, viewer: Viewer, board: WekanBoard, problems: list[str]) -> None:
        def by_id(kind: type[D], noun: str, given: list[Any]) -> dict[str, D]:
            return {each.id: each for each in each_of(kind, noun, given, problems)}

        def by(owner: str, kind: type[D], noun: str, given: list[Any]) -> dict[str, list[D]]:
            grouped = defaultdict(list)
            for each in each_of(kind, noun, given, problems):
                grouped[getattr(each, owner)].append(each)
            return grouped

        self.viewer = viewer
        self.labels = by_id(wekan.WekanLabel, "Label", board.labels)
        self.users = by_id(wekan.WekanUser, "User", board.users)
        self.swimlanes = by_id(WekanDocument, "Swimlane", board.swimlanes)
        self.fields = by_id(wekan.CustomField, "Custom field", board.custom_fields)
        self.checklists = by("card_id", wekan.WekanChecklist, "Checklist", board.checklists)
        self.items = by(
            "checklist_id", wekan.WekanCheckItem, "Checklist item", board.checklist_items
        )
        self.comments = by("card_id", wekan.CardComment, "Comment", board.comments)
        self.attachments = by("card_id", wekan.WekanAttachment, "Attachment", board.attachments)

    def task(self, card: WekanCard, its_list: WekanDocument, section: str) -> IncomingItem:
        task = IncomingItem(card.title, {"section": section}, card.description)
        lane = self.swimlanes.get(card.swimlane_id, WekanDocument())
        labels = (self.labels[id_] for id_ in card.label_ids if id_ and id_ in self.labels)
        # A board always has one swimlane, which then tells its cards nothing.
        lane_name = lane.title if len(self.swimlanes) > 1 else ""
        task.label([*(each.name.strip() or each.color for each in labels), lane_name])
        self._schedule(task, card)
        self._mark(task, card, its_list, is_archived=lane.archived)
        task.asides += (f"{name} {literal(value)}" for name, value in self._facts(card) if value)
        for checklist in self.checklists[card.id]:
            items = self.items[checklist.id] or in_order(checklist.items)
            lines = (f"- [{' x'[it.is_finished]}] {' '.join(it.title.split())}" for it in items)
            task.parts.append(headed(checklist.title or "Checklist", lines))
        elsewhere = (each for each in self.attachments[card.id] if not each.file)
        task.parts.append(headed("Attachments", (f"- {link(a.name, a.url)}" for a in elsewhere)))
        comments = sorted(self.comments[card.id], key=lambda comment: comment.created_at)
        task.parts.append(discussion(map(self._comment, comments)))
        return task

    def _schedule(self, task: IncomingItem, card: WekanCard) -> None:
        dates = {"Start": card.start_at, "Due date": card.due_at, "End": card.end_at}
        for name, text in dates.items():
            if text and moment_in(text) is None:
                task.set_aside(name, text, UNREADABLE)
        task.schedule(moment_in(card.start_at), moment_in(card.due_at), self.viewer.zone)
        if created := moment_in(card.created_at):
            task.fields["created_at"] = min(resolve(created, self.viewer.zone), self.viewer.now)

    def _mark(
        self, task: IncomingItem, card: WekanCard, its_list: WekanDocument, *, is_archived: bool
    ) -> None:
        """A card's End is when it was finished, once that has come."""
        zone, now = self.viewer.zone, self.viewer.now
        end = moment_in(card.end_at)
        has_ended = end is not None and resolve(end, zone) <= now
        if end and not has_ended:
            task.asides.append(f"Ends {shown_moment(card.end_at, zone)}")
        status = (
            Status.COMPLETED if has_ended or card.due_complete else status_of_list(its_list.title)
        )
        completed_at = None
        if status is Status.COMPLETED:
            completed_at = min(resolve(end or moment_in(card.date_last_activity) or now, zone), now)
        is_archived = is_archived or card.archived or its_list.archived
        task.mark(Status.ARCHIVED if is_archived else status, completed_at, now)

    def _facts(self, card: WekanCard) -> Iterator[tuple[str, str]]:
        yield "Assigned to", self._names([*card.assignees, *card.members])
        yield "Assigned by", card.assigned_by
        yield "Requested by", card.requested_by
        yield "Received", shown_moment(card.received_at, self.viewer.zone)
        yield "Time spent:", f"{card.spent_time:g} h" if card.spent_time else ""
        for each in card.custom_fields:
            if (field := self.fields.get(each.id)) and each.value is not None:
                yield f"{literal(field.name)}:", self._value(field, each.value)

    def _value(self, field: wekan.CustomField, value: object) -> str:
        if isinstance(value, bool):
            return "Yes" if value else "No"
        choices = {each.id: each.name for each in field.settings.dropdown_items}
        texts = (plain_text(str(it)) for it in (value if isinstance(value, list) else [value]))
        return ", ".join(choices.get(text, text) for text in texts)

    def _names(self, ids: Iterable[str | None]) -> str:
        users = (self.users[id_] for id_ in dict.fromkeys(ids) if id_ and id_ in self.users)
        return ", ".join(user.profile.fullname or user.username for user in users)

    def _comment(self, comment: wekan.CardComment) -> Comment:
        when = shown_moment(comment.created_at, self.viewer.zone)
        return Comment(self._names([comment.user_id]), when, comment.text)
