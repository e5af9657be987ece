"""What caldav-server-tester finds in Nexus, Radicale and Xandikos, as a Markdown table.

Run `make compare-caldav`. It fails if Nexus has a fault, or lacks what either of the others has.
"""

import sys
from tempfile import TemporaryDirectory

from caldav import DAVClient
from caldav_server_tester import ServerQuirkChecker

from tests.benchmarks.rivals import radicale, xandikos
from tests.support.server import Server

FAULTS = {"broken", "fragile", "ungraceful"}
WORKING = {"full", "quirk"}


def findings(url, user, password):
    """The tester's verdict on each feature but scheduling, which takes two users."""
    with DAVClient(url, username=user, password=password, enable_rfc6764=False) as client:
        checker = ServerQuirkChecker(client, debug_mode=None)
        checker.check_all()
    found = checker.features_checked.dotted_feature_set_list(compact=False)
    return {
        feature: verdict
        for feature, verdict in found.items()
        if "support" in verdict and not feature.startswith("scheduling")
    }


def support(found, feature):
    return found.get(feature, {}).get("support", "unknown")


def shortfalls(ours, others):
    for feature in sorted(set(ours).union(*others)):
        is_offered_elsewhere = any(support(other, feature) in WORKING for other in others)
        level = support(ours, feature)
        if level in FAULTS or (level not in WORKING and is_offered_elsewhere):
            yield f"{feature}: {ours.get(feature)}"


def table(results):
    """Features that are full everywhere are only counted."""
    features = sorted(set().union(*results.values()))
    rows = {name: [support(found, name) for found in results.values()] for name in features}
    yield f"| Feature | {' | '.join(results)} |"
    yield "|---" * (len(results) + 1) + "|"
    totals = (str(column.count("full")) for column in zip(*rows.values(), strict=True))
    yield f"| Fully supported, of {len(rows)} | {' | '.join(totals)} |"
    for feature, levels in rows.items():
        if set(levels) != {"full"}:
            yield f"| `{feature}` | {' | '.join(levels)} |"


def main():
    with TemporaryDirectory() as folder, Server(folder) as server:
        user = server.add_user()
        results = {"Nexus": findings(f"{server.url}/dav/", user.name, user.token)}
    for start in (radicale, xandikos):
        with start() as rival:
            results[rival.name] = findings(rival.url, rival.user, rival.password)
    print(*table(results), sep="\n")
    ours, *others = results.values()
    sys.exit("\n".join(shortfalls(ours, others)) or None)


if __name__ == "__main__":
    main()
