"""How the routes among users are asked, and what they name."""

from functools import cached_property

NOT_TIMED = {"GET posters/<str:name>": "It needs TMDB"}
_ITEM = "shown/<slug:shown_type>/<slug:shown_id>/"


class CommunitySubjects:
    shown_type, mark = "HABIT", "follow"

    @property
    def shown_id(self):
        return self.habit_id

    @property
    def reported_id(self):
        self.visitor.save(f"/shown/HABIT/{self.habit_id}/report/", {"reason": "Spam"})
        return self.habit_id

    @property
    def username(self):
        assert self.user_id
        return self.user_name

    @cached_property
    def shown_comment_id(self):
        about = {"type": "HABIT", "id": self.habit_id}
        return self.make("comments", about=about, body=f"![a](/files/{self.file_id}/content)")


def asks(ask):
    switching_on = ask(body=lambda s: {"is_on": 1})
    reporting = ask(body=lambda s: {"reason": "Spam"})
    comment = ask(lambda s: {"comment_id": s.shown_comment_id})
    group = ask(lambda s: {"space_id": s.own_shared_id})
    return {
        "POST settings/apps/": ask(body=lambda s: {"app": "lists", "is_on": 1}),
        "POST admin/community/": ask(body=lambda s: {"rule": "has_public_pages", "is_on": 1}),
        "POST admin/community/decide/": ask(
            body=lambda s: {"subject": s.reported_id, "decision": "hide"}
        ),
        "GET people/<str:username>/": ask(lambda s: {"username": s.visitor.user.name}),
        "POST people/<str:username>/follow/": switching_on,
        "POST people/<str:username>/block/": switching_on,
        "POST people/<str:username>/report/": reporting,
        f"POST {_ITEM}marks/<slug:mark>/": switching_on,
        f"POST {_ITEM}report/": reporting,
        "GET comments/<slug:comment_id>/report/": comment,
        "POST comments/<slug:comment_id>/report/": comment._replace(body=reporting.body),
        "GET comments/<slug:comment_id>/pictures/<slug:file_id>/": comment,
        "GET habits/groups/<slug:space_id>/": group,
        "GET habits/groups/<slug:space_id>/show/": group,
        "POST habits/groups/<slug:space_id>/show/": group._replace(
            body=lambda s: {"habit": s.habit_id}
        ),
    }
