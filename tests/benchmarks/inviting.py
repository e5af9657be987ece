"""Saving an event with 200 guests, beside saving one with none."""

from statistics import median

from tests.benchmarks.figures import Row
from tests.benchmarks.filling import table_in
from tests.benchmarks.route_subjects import START, unique
from tests.support.users import new_viewer

GUESTS, AT_MOST_MS = 200, 100


def guests(site):
    with table_in(site.data):
        names = [unique() for _ in range(GUESTS // 2)]
        for name in names:
            new_viewer(name)
    many = [*({"username": it} for it in names), *({"email": f"{it}@example.org"} for it in names)]
    with site.serving():
        visitor = site.visitor()

        def saved_in(attendees):
            made = visitor.api("events", "POST", {"startUtc": START, "attendees": attendees})
            visitor.api(f"events/{made.json['id']}", "DELETE")
            return made.ms

        # More rounds would pass the hourly limit on invitations.
        rounds = [(saved_in([]), saved_in(many)) for _ in range(site.sizes.of(12, least=3))]
    alone, invited = map(median, zip(*rounds, strict=True))
    yield Row(
        f"Saving an event with {GUESTS} guests, half of them users",
        f"median {invited:.1f} ms, and {alone:.1f} ms with none",
        f"{AT_MOST_MS} ms",
        invited <= AT_MOST_MS,
    )
