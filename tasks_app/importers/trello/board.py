"""The parts of Trello's JSON that are used."""

from typing import Any

from pydantic import Field

from tasks_app.importers.boards import Part, Text


class TrelloList(Part):
    closed: bool = False


class Label(Part):
    color: Text = ""


class Member(Part):
    full_name: Text = ""


class Attachment(Part):
    url: Text = ""


class CheckItem(Part):
    state: Text = ""
    due: Text = ""


class Checklist(Part):
    id_card: Text = ""
    check_items: list[CheckItem] = Field(default_factory=list)


class Badges(Part):
    comments: int = 0


class Card(Part):
    desc: Text = ""
    id_list: Text = ""
    closed: bool = False
    start: Text = ""
    due: Text = ""
    due_complete: bool = False
    date_completed: Text = ""
    date_last_activity: Text = ""
    labels: list[Label] = Field(default_factory=list)
    id_labels: list[Text] = Field(default_factory=list)
    id_members: list[Text] = Field(default_factory=list)
    attachments: list[Attachment] = Field(default_factory=list)
    checklists: list[Checklist] = Field(default_factory=list)
    custom_field_items: list[Any] = Field(default_factory=list)
    badges: Badges = Badges()


class CommentData(Part):
    text: Text = ""
    card: Part = Part()


class CommentAction(Part):
    date: Text = ""
    data: CommentData = CommentData()
    member_creator: Member = Member()


class Board(Part):
    desc: Text = ""
    closed: bool = False
    # Each of these is checked on its own by `each_of`, so that a bad one spoils no other.
    lists: list[Any]
    cards: list[Any]
    labels: list[Any] = Field(default_factory=list)
    members: list[Any] = Field(default_factory=list)
    checklists: list[Any] = Field(default_factory=list)
    actions: list[Any] = Field(default_factory=list)
