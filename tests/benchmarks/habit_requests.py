"""How the routes of habits are asked. Their day must not be in the future."""

PAST_DAY = "2020-02-03"
_FORM = {"per": "WEEK", "times": 3, "visibility": "PRIVATE"}
_MOVED = {"start": "2020-02-03T09:00:00Z", "end": "2020-02-03T10:00:00Z"}


def asks(ask):
    def on_day(**body):
        return ask(lambda s: {"day": PAST_DAY}, body=lambda s: body)

    day = "habits/<slug:habit_id>/<day:day>/"
    return {
        "POST habits/new/": ask(body=lambda s: _FORM),
        "POST habits/<slug:habit_id>/edit/": ask(body=lambda s: _FORM),
        "GET habits/<slug:habit_id>/day/": ask(query=lambda s: {"date": PAST_DAY}),
        "POST habits/blocks/<slug:habit_block_id>/move/": ask(body=lambda s: _MOVED),
        f"GET {day}": on_day(),
        f"POST {day}": on_day(answer="done", note="Easy"),
        **{f"POST {day}{action}/": on_day() for action in ("tick", "untick", "clear")},
    }
