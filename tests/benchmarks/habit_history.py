"""A habit with a hundred years of check-ins, beside one with a month's."""

from datetime import timedelta
from statistics import median

from tests.benchmarks.figures import Row
from tests.benchmarks.filling import table_in
from tests.habits_app.century import habit_done_for
from tests.support.users import new_viewer

SLOWER_AT_MOST = 1.3


def habits(site):
    counts = 30, site.sizes.of(36_500, least=400)
    with table_in(site.data):
        viewers = [new_viewer(f"habit-{count}") for count in counts]
        ids = [habit_done_for(*pair).id for pair in zip(viewers, counts, strict=True)]
    with site.serving():
        users = [site.visitor(f"habit-{count}") for count in counts]
        rounds = [
            [
                _round(*each, viewers[0].today, number)
                for each in zip(users, ids, counts, strict=True)
            ]
            for number in range(site.sizes.of(150, least=5))
        ]
    for name in rounds[0][0]:
        few, many = (median(each[side][name] for each in rounds) for side in (0, 1))
        yield Row(
            f"{name}, with {counts[-1]:,} check-ins",
            f"median {many:.1f} ms, and {few:.1f} ms with 30",
            f"{SLOWER_AT_MOST} times that with 30",
            many <= SLOWER_AT_MOST * few,
        )


def _round(visitor, habit_id, count, today, number):
    """Each page follows a write, so none comes from a cache."""

    def record(day):
        answer = visitor.api(f"habits/{habit_id}/checkins/{day}", "PUT", {"value": number + 2})
        return answer.ms

    times = {"A check-in": record(today), "A habit's page": visitor.page(f"/habits/{habit_id}/").ms}
    times["Correcting a day half its life ago"] = record(today - timedelta(days=count // 2))
    times["Today with a habit"] = visitor.page("/today/").ms
    assert visitor.api(f"habits/{habit_id}").json["streak"] == count + 1
    return times
