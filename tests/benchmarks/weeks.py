"""The week page: unseen, after a write, again, beside the rivals, and with a longer history."""

import re
from datetime import datetime, time, timedelta
from random import Random
from statistics import median

from calendar_app.repositories import calendars
from nexus_site.accounts import users
from nexus_site.core.viewer import Viewer
from tests.benchmarks.caldav import RIVAL_RUNS, Calendar, one_file_each
from tests.benchmarks.figures import Row, timing
from tests.benchmarks.filling import BUSY, WEEK, full_weeks, table_in
from tests.benchmarks.rivals import radicale, xandikos
from tests.benchmarks.visitor import Dragged
from tests.support.busy_calendar import FORMS, LAST_DAY, PER_DAY, TOPICS, busy_calendar

SERVER_STARTS = 3
_CANCELLED = "series-10@example.org"
_SINGLE = re.compile(rf"(?:{'|'.join(TOPICS)}) (?:{'|'.join(FORMS)}) (\d+)")


def week_path(monday):
    return f"/calendar/week/{monday}/"


def check_week(text, monday):
    """It names all 56 single events, at most one longer one from before, and the daily series."""
    last = ((LAST_DAY.date() - monday).days + 1) * PER_DAY
    expected, shown = set(range(last - 7 * PER_DAY, last)), set(map(int, _SINGLE.findall(text)))
    assert expected <= shown, f"The week of {monday} lacks {sorted(expected - shown)}"
    assert len(shown - expected) <= 1, f"The week of {monday} has {sorted(shown - expected)}"
    assert text.count("Regular budget 0<") == 7, f"The week of {monday} lacks a daily series"


def view_week(visitor, monday=WEEK):
    answer = visitor.page(week_path(monday))
    check_week(answer.text, monday)
    return answer


def after_a_drag(visitor, dragged):
    visitor.save(*dragged.next_drag())
    answer = view_week(visitor)
    assert dragged.is_current_in(answer.text), "The page does not show the write."
    return answer.ms


def unseen_weeks(site):
    """One week loads the code. Each of the others is asked for once in a server's life."""
    _, *weeks = full_weeks(site.sizes.events)
    samples = []
    for seed in range(SERVER_STARTS):
        with site.serving():
            visitor = site.visitor()
            view_week(visitor)
            samples += [view_week(visitor, it).ms for it in Random(seed).sample(weeks, len(weeks))]
    return samples


def week(site):
    yield timing("Week page not seen before", unseen_weeks(site), median=15, p99=40)
    runs = range(site.sizes.of(500, least=20))
    with site.serving():
        visitor = site.visitor()
        dragged = Dragged(view_week(visitor).text, WEEK)
        written = [after_a_drag(visitor, dragged) for _ in runs]
        again = [view_week(visitor).ms for _ in runs]
    yield timing("Week page just after a write", written, median=15, p99=40)
    yield timing("Week page again", again, median=4)


def beside_rivals(site):
    # Midnight in Berlin.
    start = datetime.combine(WEEK, time()) - timedelta(hours=1)
    with site.serving() as server:
        visitor = site.visitor()
        dragged = Dragged(view_week(visitor).text, WEEK)
        unseen = full_weeks(site.sizes.events)[1:51]
        ours = {
            "not seen before": median(view_week(visitor, monday).ms for monday in unseen),
            "just after a write": median(after_a_drag(visitor, dragged) for _ in range(50)),
            "again": median(view_week(visitor).ms for _ in range(50)),
        }
        own = Calendar(server.url, _calendar_path(site), BUSY, visitor.user.token)
        _, expected = own.week(1, start)
    files, theirs = one_file_each(busy_calendar(site.sizes.events)), {}
    for serving in (radicale, xandikos):
        with serving(files) as rival:
            calendar = Calendar(rival.url, rival.calendar_path, rival.user, rival.password)
            theirs[rival.name], uids = calendar.week(RIVAL_RUNS, start)
        # Xandikos also lists the one series whose occurrence in this week is cancelled.
        assert uids - {_CANCELLED} == expected, f"{rival.name} differs in {sorted(uids ^ expected)}"
    others = ", ".join(f"{name} {ms:,.0f} ms" for name, ms in theirs.items())
    for case, ms in ours.items():
        factor = min(theirs.values()) / ms
        measured = f"{factor:,.1f} times as fast ({ms:.1f} ms; {others})"
        yield Row(f"Week page {case}, beside the faster rival", measured, "60 times", factor >= 60)


def _calendar_path(site):
    with table_in(site.data):
        [calendar] = calendars.every(Viewer.load(users.named(BUSY).id))
    return f"/dav/calendars/{BUSY}/{calendar.id}/"


def history(site):
    """The two users take turns, so that a change in the machine's speed falls on both."""
    with site.serving():
        visitors = [site.visitor(name) for name in site.sizes.histories]
        drags = [Dragged(view_week(visitor).text, WEEK) for visitor in visitors]
        turns = [list(map(after_a_drag, visitors, drags)) for _ in range(site.sizes.of(200, 20))]
    short, long = map(median, zip(*turns, strict=True))
    few, many = site.sizes.histories.values()
    yield Row(
        f"The same week with {many:,} events in place of {few:,}",
        f"{long / short:.2f} times as long ({long:.1f} ms, {short:.1f} ms)",
        "1.3 times",
        long / short <= 1.3,
    )
