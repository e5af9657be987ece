"""The parts of Wekan's JSON that are used."""

from typing import Any

from pydantic import Field

from tasks_app.importers.boards import BoardJson, Text


class WekanDocument(BoardJson):
    id: Text = Field(default="", alias="_id")
    title: Text = ""
    pos: float = Field(default=0, alias="sort")
    archived: bool = False


class WekanLabel(WekanDocument):
    color: Text = ""


class Profile(BoardJson):
    fullname: Text = ""


class WekanUser(WekanDocument):
    username: Text = ""
    profile: Profile = Profile()


class WekanCheckItem(WekanDocument):
    checklist_id: Text = ""
    is_finished: bool = False


class WekanChecklist(WekanDocument):
    card_id: Text = ""
    # Where old versions kept them.
    items: list[WekanCheckItem] = Field(default_factory=list)


class CardComment(WekanDocument):
    card_id: Text = ""
    user_id: Text = ""
    text: Text = ""
    created_at: Text = ""


class WekanAttachment(WekanDocument):
    card_id: Text = ""
    url: Text = ""
    # In base64.
    file: str = ""


class FieldSettings(BoardJson):
    dropdown_items: list[WekanDocument] = Field(default_factory=list)


class CustomField(WekanDocument):
    settings: FieldSettings = FieldSettings()


class FieldValue(WekanDocument):
    value: Any = None


class WekanCard(WekanDocument):
    description: Text = ""
    list_id: Text = ""
    swimlane_id: Text = ""
    parent_id: Text = ""
    label_ids: list[Text | None] = Field(default_factory=list)
    members: list[Text | None] = Field(default_factory=list)
    assignees: list[Text | None] = Field(default_factory=list)
    requested_by: Text = ""
    assigned_by: Text = ""
    created_at: Text = ""
    received_at: Text = ""
    start_at: Text = ""
    due_at: Text = ""
    end_at: Text = ""
    due_complete: bool = False
    date_last_activity: Text = ""
    spent_time: float = 0
    custom_fields: list[FieldValue] = Field(default_factory=list)


class WekanBoard(WekanDocument):
    description: Text = ""
    due_at: Text = ""
    # Each of these is checked on its own by `each_of`, so that a bad one spoils no other.
    lists: list[Any]
    cards: list[Any]
    subtask_items: list[Any] = Field(default_factory=list)
    swimlanes: list[Any] = Field(default_factory=list)
    labels: list[Any] = Field(default_factory=list)
    users: list[Any] = Field(default_factory=list)
    checklists: list[Any] = Field(default_factory=list)
    checklist_items: list[Any] = Field(default_factory=list)
    comments: list[Any] = Field(default_factory=list)
    attachments: list[Any] = Field(default_factory=list)
    custom_fields: list[Any] = Field(default_factory=list)
