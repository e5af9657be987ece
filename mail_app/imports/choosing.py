"""Which mailing list an upload goes into."""

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.store.adding import writable_list
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.places import who_sees
from nexus_site.features.imports.previews import Question
from nexus_site.lib.errors import NotFound

LIST_ANSWER = "mailingListId"
NEW_LIST = "NEW"


def list_question(
    viewer: Viewer, upload: Upload, *, can_be_new: bool = True, default: str | None = None
) -> Question:
    """Answers are in upper case, and ids in lower."""
    lists = sorted(mailing_lists.short_list(viewer), key=lambda each: each.title.casefold())
    choices = {NEW_LIST: "A new list"} if can_be_new else {}
    for each in filter(viewer.can_edit, lists):
        choices[each.id.upper()] = each.title + " (shared)" * bool(each.shared_space_id)
    text = "Into which mailing list?"
    return Question(LIST_ANSWER, text, choices, default and default.upper(), has_long_labels=True)


def is_list_chosen(upload: Upload) -> bool:
    return bool(upload.answers.get(LIST_ANSWER, "").strip())


def chosen_list(viewer: Viewer, upload: Upload) -> MailingList | None:
    """None for a new one, or for no answer. It refuses a list that the user cannot add to."""
    answer = upload.answers.get(LIST_ANSWER, "").strip()
    if answer.upper() in ("", NEW_LIST):
        return None
    try:
        return writable_list(viewer, answer.lower())
    except NotFound:
        raise NotFound("This mailing list does not exist, or has been deleted.") from None


def sharing_warnings(viewer: Viewer, mailing_list: MailingList | None) -> list[str]:
    if mailing_list is None or mailing_list.shared_space_id is None:
        return []
    return [f"“{mailing_list.title}” is shared. {who_sees(viewer, mailing_list.shared_space_id)}"]
