"""How the routes of mailing lists are asked, and the mail that they are asked about."""

import gzip
from functools import cached_property

from mail_app.mailing_list import mailing_lists
from mail_app.maintainers.stored import store_subsystems
from mail_app.maintainers.subsystems import parse_maintainers
from mail_app.store.adding import add_messages
from mail_app.store.batches import writing
from mail_app.store.rows import message_key
from nexus_site.core.viewer import Viewer
from tests.mail_app.mail import mbox, message
from tests.mail_app.patches import MAINTAINERS, key, sent
from tests.mail_app.test_bodies import PATCH

_API = "api/v1/users/<userId>/"
_LIST = "mail/<slug:mailing_list_id>/"
_DISCUSSION = f"{_LIST}discussions/<slug:discussion_id>/"
_SERIES = f"{_LIST}series/<slug:series_id>/"
_FIRST = message("first", subject="[PATCH] pump: close the valve", body=PATCH)
_FIRST_KEY = message_key("first@example.org")

NOT_TIMED = dict.fromkeys(
    [f"POST {_DISCUSSION}summary/", f"POST {_API}discussions/<discussion_id>/summary"],
    "It needs a model server",
)


class MailSubjects:
    @cached_property
    def mailing_list_id(self):
        made = self.make("mailing-lists")
        viewer = Viewer.load(self.standing.user_id)
        replies = (message(f"r{n}", "first", body="> +\tif (open) {\nWhy?") for n in range(5))
        mailing_list = mailing_lists.get(viewer, made)
        with writing(mailing_list) as batch:
            store_subsystems(batch, parse_maintainers(MAINTAINERS.decode())[0])
        revisions = [*sent("a", path="net/a.c"), *sent("b", "v2", path="net/a.c", added=9)]
        add_messages(viewer, mailing_list, [_FIRST, *replies, *revisions])
        return made

    @cached_property
    def followed_list_id(self):
        server = self.standing.web_server
        server.serve("/pumps/?q=rt%3A00000..&x=m", gzip.compress(b""))
        return self.make("mailing-lists", archiveUrl=f"{server.url}/pumps/")

    @property
    def discussion_id(self):
        return f"{self.mailing_list_id}-{_FIRST_KEY}"

    @property
    def series_id(self):
        return f"{self.mailing_list_id}-{key('b')}"

    @cached_property
    def mail_id(self):
        return self.after(f"discussions/{self.discussion_id}/link", data={}).json["id"]

    @property
    def message_url(self):
        path = "/pumps/first@example.org/t.mbox.gz"
        return self.standing.web_server.serve(path, gzip.compress(mbox(_FIRST)))

    @cached_property
    def fetch_id(self):
        path = f"mailing-lists/{self.mailing_list_id}/fetches"
        return self.after(path, data={"url": self.message_url}).json["id"]


def asks(ask):
    followed = ask(lambda s: {"mailing_list_id": s.followed_list_id})
    address = ask(body=lambda s: {"url": s.message_url})
    state = ask(body=lambda s: {"state": "ACCEPTED"})
    return {
        f"POST {_SERIES}state/": state,
        f"PATCH {_API}series/<series_id>": state,
        f"GET {_API}subsystems": ask(query=lambda s: {"mailingListId": s.mailing_list_id}),
        f"GET {_LIST}subsystem/": ask(query=lambda s: {"name": "NETWORK"}),
        f"POST {_LIST}subsystem/mine/": ask(body=lambda s: {"subsystem": "NETWORK", "on": "true"}),
        f"GET {_LIST}person/": ask(query=lambda s: {"address": "ann@example.org"}),
        f"POST {_LIST}needs-me/who/": ask(body=lambda s: {"addresses": "max@example.org"}),
        f"GET {_LIST}archive/": followed,
        f"POST {_LIST}archive/": followed,
        f"POST {_API}mailing-lists/<mailing_list_id>/archive": followed,
        f"POST {_LIST}fetch/": address,
        f"POST {_API}mailing-lists/<mailing_list_id>/fetches": address,
        f"POST {_LIST}read/": ask(body=lambda s: {"through": 6}),
        f"GET {_DISCUSSION}bodies/": ask(query=lambda s: {"m": _FIRST_KEY}),
        f"POST {_DISCUSSION}marks/": ask(body=lambda s: {"serials": "1 2 3"}),
        f"POST {_DISCUSSION}attention/": ask(body=lambda s: {"attention": "NOTIFY"}),
        f"PATCH {_API}discussions/<discussion_id>/marks": ask(body=lambda s: {"isRead": True}),
    }
