"""The routes of mailing lists and their discussions."""

from datetime import timedelta

from mail_app.archives.following import THREAD_JOB
from mail_app.mailing_list import mailing_lists
from mail_app.reading.interests import note_viewed
from mail_app.store.adding import add_messages
from mail_app.store.reading import get_discussion
from nexus_site.core.jobs import start_job
from tests.mail_app.mail import message
from tests.mail_app.patches import diff

# No worker may take the job up, since it would look for its archive.
NEVER = timedelta(days=3650)
_API = "api/v1/users/<userId>/"
_LIST = "mail/<slug:mailing_list_id>/"
_DISCUSSION = f"{_LIST}discussions/<slug:discussion_id>/"
_SERIES = f"{_LIST}series/<slug:series_id>/"

OWN_LISTS = ["mail/", "mail/new/", "mail/news/", f"{_API}mailing-lists", f"{_API}discussions"]
OWN_LISTS += [f"{_API}series", f"{_API}subsystems"]

OWN_ITEMS = [
    _LIST,
    *(f"{_LIST}{name}/" for name in ("series", "subsystems", "subsystem", "subsystem/mine")),
    *(f"{_LIST}{name}/" for name in ("person", "needs-me", "needs-me/who")),
    *(f"{_SERIES}{end}" for end in ("", "changes/", "mbox/", "state/", "review/")),
    *(f"{_API}series/<series_id>{end}" for end in ("", "/mbox", "/review")),
    *(f"{_LIST}{name}/" for name in ("search", "about", "edit", "archive", "fetch", "read")),
    _DISCUSSION,
    *(f"{_DISCUSSION}{name}/" for name in ("bodies", "original", "marks", "attention")),
    *(f"{_DISCUSSION}{name}/" for name in ("summary", "link")),
    "mail/links/<slug:mail_id>/",
    "mail/links/<slug:mail_id>/delete/",
    f"{_LIST}delete/",
    *(f"{_API}mailing-lists/<mailing_list_id>{end}" for end in ("", "/archive", "/fetches")),
    *(f"{_API}discussions/<discussion_id>{end}" for end in ("", "/messages", "/link", "/summary")),
    f"{_API}discussions/<discussion_id>/marks",
    f"{_API}mail-links/<mail_id>",
    f"{_API}mail-fetches/<fetch_id>",
]

# Members of a shared space reach what these name.
SHARED_PARAMETERS = ("mailing_list_id", "discussion_id", "series_id", "mail_id")


def fill(viewer, api, text, space_id=None):
    list_id = api.ok("POST", "mailing-lists", {"title": text, "spaceId": space_id})["id"]
    viewer = viewer.refreshed()
    mailing_list = mailing_lists.get(viewer, list_id)
    add_messages(viewer, mailing_list, [message("first", subject=text, body=f"{text}\n\n{diff()}")])
    [discussion] = api.ok("GET", f"discussions?mailingListId={list_id}")["items"]
    own = {"isRead": True, "attention": "DIGEST"}
    api.ok("PATCH", f"discussions/{discussion['id']}/marks", own)
    note_viewed(viewer, *get_discussion(viewer, discussion["id"]))
    link = api.ok("POST", f"discussions/{discussion['id']}/link", {})
    api.ok("PATCH", f"series/{discussion['id']}", {"state": "REVIEWING"})
    fetch = start_job(
        viewer, THREAD_JOB, NEVER, mailing_list_id=list_id, url="https://a.example/b/c@d"
    )
    return {
        "mailing_list_id": list_id,
        "discussion_id": discussion["id"],
        "series_id": discussion["id"],
        "mail_id": link["id"],
        "fetch_id": fetch.id,
    }
