"""A habit with 10,000 followers, comments and bets, in a group whose members show many habits."""

import sys
from datetime import timedelta
from functools import partial
from itertools import count
from statistics import median

from habits_app.actions import check_in_many, create_habit
from habits_app.stakes import actions
from habits_app.stakes.challenge import Bet, Side, bet_write, next_version
from nexus_site.core.connection import table
from nexus_site.core.entity import new_id
from nexus_site.core.keys import user_partition
from nexus_site.features.community import keys, marks
from nexus_site.features.community.showing import shown
from nexus_site.ops.maintenance.bulk import write_all
from nexus_site.store import Put
from tasks_app.tasks.actions import create_task
from tests.benchmarks.filling import table_in
from tests.benchmarks.installation import Installation
from tests.benchmarks.route_requests import BOUND
from tests.benchmarks.routes import Measured, verdicts
from tests.benchmarks.stake_requests import TERMS
from tests.support.comments import fill_thread
from tests.support.sharing import shared_space
from tests.support.users import new_viewer

MEMBERS, HABITS_EACH, SAMPLES = 10, 4, 5


def habit_crowd(site):
    (folder := site.server.folder / "habit-crowd").mkdir()
    log, site = site.server.log, Installation(folder, site.sizes)
    site.server.log, size = log, site.sizes.of(10_000, least=100)
    with table_in(site.data):
        ids = _fill(size)
    found = {}
    with site.serving():
        owner, fan = site.visitor("star"), site.visitor("fan")
        unit = median(owner.api(f"tasks/{ids['task']}").ms for _ in range(200))
        for name, send in _requests(owner, fan, ids):
            answers = [send() for _ in range(SAMPLES)]
            found[name] = Measured(median(it.ms for it in answers), len(answers[0].text), BOUND)
            print(f"{found[name].ms:9.1f} ms ", name, file=sys.stderr)
    yield from verdicts(f"of a habit with {size:,} followers, comments and bets", {}, found, unit)


def _requests(owner, fan, ids):
    pages = """
        /habits/ /habits/{habit}/ /habits/{habit}/details/ /habits/{habit}/{day}/ /habits/feed/
        /habits/browse/ /habits/wallet/ /habits/challenges/{challenge}/ /habits/{habit}/challenges/
        /habits/groups/{space}/ /habits/groups/{space}/show/ /spaces/{space}/ /people/star/
    """
    reads = """
        habits habits/{habit} habits/{habit}/challenges challenges/{challenge}/bets wallet
        comments?aboutId={habit}
    """
    for who in (owner, fan):
        for path in pages.split():
            yield f"GET {path} as {who.user.name}", partial(who.page, path.format(**ids))
        for path in reads.split():
            yield f"GET api/…/{path} as {who.user.name}", partial(who.api, path.format(**ids))
    about, numbers = {"type": "HABIT", "id": ids["habit"]}, count(1)
    writes = [
        (fan, "DELETE", "habits/{habit}/follow", dict),
        (fan, "PUT", "habits/{habit}/follow", dict),
        (fan, "PUT", "habits/{habit}/favourite", dict),
        (fan, "POST", "comments", lambda: {"about": about, "body": "Well done"}),
        (fan, "POST", "challenges/{challenge}/bets", lambda: {"side": "FOR", "points": 1}),
        (owner, "PUT", "habits/{habit}/checkins/{day}", lambda: {"value": next(numbers)}),
        (owner, "PATCH", "habits/{habit}", lambda: {"title": f"Run {next(numbers)}"}),
        (owner, "POST", "habits/{habit}/challenges", lambda: TERMS),
    ]
    for who, method, path, body in writes:
        yield f"{method} api/…/{path}", partial(_write, who, method, path.format(**ids), body)


def _write(who, method, path, body):
    return who.api(path, method, body() or None)


def _fill(size):
    star, fan = new_viewer("star"), new_viewer("fan")
    members = [fan, *(new_viewer(f"member-{number}") for number in range(MEMBERS))]
    space_id = shared_space(star, "Runners", editors=members)
    month = {star.today - timedelta(days=ago): {} for ago in range(30)}
    for member in [*members[1:], star]:
        member.refresh()
        marks.set_person_mark(fan, member.user_id, "follow", True)
        for number in range(HABITS_EACH):
            habit = create_habit(
                member, title=f"Run {number}", space_id=space_id, visibility="SITE"
            )
            check_in_many(member, habit.id, month)
            marks.set_mark(fan, shown(fan, habit.TYPE, habit.id), "follow", True)
    fill_thread(star, habit, size)
    _add_followers(habit, size)
    actions.deposit(fan, 1000)
    day = star.today + timedelta(days=2)
    challenge = actions.open_challenge(star, habit.id, day, day, 1)
    _add_bets(challenge, [each.user_id for each in members], size)
    return {
        "habit": habit.id,
        "challenge": challenge.id,
        "space": space_id,
        "day": star.today,
        "task": create_task(star, title="One").id,
    }


def _add_followers(habit, size):
    """Their accounts are not made, since no route reads them."""
    rows = (
        keys.mark_key(user_partition(new_id()), "follow", "HABIT", habit.id) for _ in range(size)
    )
    write_all(table(), (Put(key.attributes() | {"entityType": "MARK"}) for key in rows))
    for shard in range(marks.SHARDS + 1):
        share = len(range(shard, size, marks.SHARDS + 1))
        row = {"entityType": "COUNT", "follow": share, "writes": marks.SPREAD_AFTER}
        table().put(keys.count_key(habit.id, shard).attributes() | row)


def _add_bets(challenge, user_ids, size):
    """Their wallets are not charged, since it is never settled."""
    terms = {"challenge_id": challenge.id, "side": Side.FOR, "points": 1}
    bets = (Bet(user_id=user_ids[n % len(user_ids)], after=n, **terms) for n in range(size))
    write_all(table(), map(bet_write, bets))
    table().transact([next_version(challenge.changed(points_for=size, bet_count=size))[1]])
