"""A month of a busy account's slots, with its deadlines protected."""

from tests.benchmarks.figures import timing
from tests.benchmarks.filling import BUSY


def slots(site):
    with site.serving():
        visitor = site.visitor(BUSY)
        pages = [
            visitor.api("booking-pages", "POST", {"title": "Call", "protectsDeadlines": it}).json
            for it in (True, False)
        ]
        task = visitor.api("tasks?status=BACKLOG&limit=1").json["items"][0]
        kept, free = (f"/api/v1/booking/{BUSY}/{page['slug']}/slots?days=31" for page in pages)
        answers = []
        for number in range(site.sizes.of(100, least=5)):
            # So that no answer comes from a cache that a write would have emptied.
            visitor.api(f"tasks/{task['id']}", "PATCH", {"title": f"Task {number}"})
            answers.append(visitor.api(kept))
        offered, open_ = answers[-1].json["items"], visitor.api(free).json["items"]
        visitor.api(f"tasks/{task['id']}", "PATCH", {"title": task["title"]})
        for page in pages:
            visitor.api(f"booking-pages/{page['id']}", "DELETE")
    assert open_
    assert all(slot in open_ for slot in offered)
    yield timing(
        "A month of slots, with deadlines protected",
        [answer.ms for answer in answers],
        f"{len(offered)} of {len(open_)} free slots offered",
        median=50,
    )
