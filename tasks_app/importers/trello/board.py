"""The parts of Trello's JSON that are used."""

from typing import Any

from pydantic import Field

from tasks_app.importers.boards import BoardJson, Text


class TrelloList(BoardJson):
    closed: bool = False


class TrelloLabel(BoardJson):
    color: Text = ""


class TrelloMember(BoardJson):
    full_name: Text = ""


class TrelloAttachment(BoardJson):
    url: Text = ""


class TrelloCheckItem(BoardJson):
    state: Text = ""
    due: Text = ""


class TrelloChecklist(BoardJson):
    id_card: Text = ""
    check_items: list[TrelloCheckItem] = Field(default_factory=list)


class Badges(BoardJson):
    comments: int = 0


class TrelloCard(BoardJson):
    desc: Text = ""
    id_list: Text = ""
    closed: bool = False
    start: Text = ""
    due: Text = ""
    due_complete: bool = False
    date_completed: Text = ""
    date_last_activity: Text = ""
    labels: list[TrelloLabel] = Field(default_factory=list)
    id_labels: list[Text] = Field(default_factory=list)
    id_members: list[Text] = Field(default_factory=list)
    attachments: list[TrelloAttachment] = Field(default_factory=list)
    checklists: list[TrelloChecklist] = Field(default_factory=list)
    custom_field_items: list[Any] = Field(default_factory=list)
    badges: Badges = Badges()


class CommentData(BoardJson):
    text: Text = ""
    card: BoardJson = BoardJson()


class CommentAction(BoardJson):
    date: Text = ""
    data: CommentData = CommentData()
    member_creator: TrelloMember = TrelloMember()


class TrelloBoard(BoardJson):
    desc: Text = ""
    closed: bool = False
    # Each of these is checked on its own by `each_of`, so that a bad one spoils no other.
    lists: list[Any]
    cards: list[Any]
    labels: list[Any] = Field(default_factory=list)
    members: list[Any] = Field(default_factory=list)
    checklists: list[Any] = Field(default_factory=list)
    actions: list[Any] = Field(default_factory=list)
