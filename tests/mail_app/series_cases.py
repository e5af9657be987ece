"""The ways in which people send series, each with the series that it holds, oldest first.

"b < a" says that the series which begins with b is a revision of the one which begins with a.
"""

from tests.mail_app.patches import DAY, diff, mail, patch, reply, sent

PULL = """The following changes since commit 0123abc:

  Release 1.0 (2025-01-01)

are available in the Git repository at:

  https://git.example.org/ann/tree.git
  tags/fixes

for you to fetch changes up to 456def0:

 net/core.c              | 5 +++--
 net/{old.c => new.c}    | 0
 2 files changed, 3 insertions(+), 2 deletions(-)
"""
CHANGE_ID = "Hello.\n\n---\nchange-id: 20250303-tidy-0a1b2c"


def pair(name, tag="PATCH", *references, minute=0, pause=0, threaded=True, **more):
    above = (*references, f"{name}1") if threaded else references
    return [
        patch(f"{name}1", f"[{tag} 1/2] One", *references, minute=minute, **more),
        patch(f"{name}2", f"[{tag} 2/2] Two", *above, minute=minute + pause, **more),
    ]


CASES = {
    "one patch with no tag": ([patch("a", "Fix it")], ["a"]),
    "no cover": (pair("a"), ["a1 a2"]),
    "a missing cover": (sent("a")[1:], ["a1 a2"]),
    "a missing patch": (sent("a")[:2], ["a a1"]),
    "deep threading": ([sent("a")[0], *pair("a", "PATCH", "a")], ["a a1 a2"]),
    "two References headers, and the parent missing": (
        [
            sent("a")[0],
            patch("a2", "[PATCH 2/2] Two", "a", minute=DAY, headers="References: <a1@example.org>"),
        ],
        ["a a2"],
    ),
    "a cover dated last": ([sent("a", minute=90)[0], *sent("a")[1:]], ["a a1 a2"]),
    "Mercurial": (
        [mail("a", "[PATCH 0 of 1] Tidy"), patch("a1", "[PATCH 1 of 1] One", "a")],
        ["a a1"],
    ),
    "the version on the cover alone": (
        [sent("a", "PATCH net v3")[0], *sent("a")[1:]],
        ["a a1 a2"],
    ),
    "the version on the patches alone": ([sent("a")[0], *sent("a", "PATCHv2")[1:]], ["a a1 a2"]),
    "extra patches": (
        [
            *sent("a"),
            patch("a3", "[PATCH 3/2] Three", "a", minute=DAY),
            patch("a4", "[PATCH 4/n] Four", "a", "a3", minute=DAY),
        ],
        ["a a1 a2 a3 a4"],
    ),
    "an unnumbered patch in the thread": (
        [*sent("a")[:2], patch("b", "Something else", "a", minute=1)],
        ["a a1", "b"],
    ),
    "a diff in a reply": ([patch("a", "[PATCH] One"), reply("r", "a", body=diff())], ["a"]),
    "a notice that repeats the patch": (
        [patch("a", "[PATCH] One"), patch("n", "+ one.patch added to next branch", "a")],
        ["a"],
    ),
    "an answer to the cover with no Re": (
        [*sent("a"), mail("r", "[PATCH 0/2] Tidy up", "a", sender="Bob Roe", minute=5)],
        ["a a1 a2"],
    ),
    "a cover with no number": ([mail("a", "Tidy up"), *sent("a")[1:]], ["a a1 a2"]),
    "a fix under its author's old report": (
        [mail("r", "It crashes"), patch("a", "[PATCH] Fix", "r", minute=DAY)],
        ["a"],
    ),
    "a pull request": ([mail("a", "[GIT PULL] Fixes", body=PULL)], ["a"]),
    "a pull request with its patches": (
        [mail("a", "[GIT PULL] Fixes", body=PULL), *sent("a")[1:]],
        ["a a1 a2"],
    ),
    "weekly pull requests": (
        [mail(it, "[GIT PULL] Fixes", body=PULL, minute=n * 7 * DAY) for n, it in enumerate("ab")],
        ["a", "b"],
    ),
    "no references": (pair("a", "net,v2,", pause=9, threaded=False), ["a1 a2"]),
    "no references, with a cover": (
        [sent("a")[0], *pair("a", minute=1, pause=25, threaded=False)],
        ["a a1 a2"],
    ),
    "a cover sent by hand afterwards": ([*pair("a"), sent("a", minute=5)[0]], ["a a1 a2"]),
    "no references, a day apart": (pair("a", pause=DAY, threaded=False), ["a1", "a2"]),
    "no references, by two authors": (
        [patch("a", "[PATCH 1/2] One"), patch("b", "[PATCH 2/2] Two", sender="Bob Roe", minute=1)],
        ["a", "b"],
    ),
    "no references, for two trees at once": (
        [
            *pair("a", "PATCH 6.1", pause=2, threaded=False),
            *pair("b", "PATCH 5.15", minute=1, pause=2, threaded=False),
        ],
        ["a1 a2", "b1 b2"],
    ),
    "no references, sent again": (
        [*pair("a", threaded=False), *pair("b", minute=10, threaded=False)],
        ["a1 a2", "b1 b2 < a1"],
    ),
    "one patch sent three times": (
        [patch(name, "[PATCH v2 1/4] One", minute=n) for n, name in enumerate("abc")],
        ["a", "b < a", "c < b"],
    ),
    "revisions in new threads": (
        [*sent("a", "RFC v2"), *sent("b", minute=DAY), *sent("c", "PATCH V2", minute=2 * DAY)],
        ["a a1 a2", "b b1 b2 < a", "c c1 c2 < b"],
    ),
    "a resend": (
        [*sent("a"), *sent("b", "RESEND PATCH net", minute=200 * DAY)],
        ["a a1 a2", "b b1 b2 < a"],
    ),
    "a renamed revision under the old cover": (
        [*sent("a"), *sent("b", "PATCH v2", "a", title="New", titles="XYZ", minute=5)],
        ["a a1 a2", "b b1 b2 b3 < a"],
    ),
    "a renamed revision with the same patches": (
        [*sent("a"), *sent("b", "PATCH v2", title="New", minute=DAY)],
        ["a a1 a2", "b b1 b2 < a"],
    ),
    "a revision known only by its change-id": (
        [
            *sent("a", cover=CHANGE_ID),
            *sent("b", "v2", title="New", titles="X", sender="Bob", minute=9, cover=CHANGE_ID),
        ],
        ["a a1 a2", "b b1 < a"],
    ),
    "an unlabelled revision under the old one": (
        [*pair("a"), *pair("b", "PATCH", "a1", minute=8)],
        ["a1 a2", "b1 b2 < a1"],
    ),
    "a longer unlabelled revision under the old cover": (
        [
            *sent("a"),
            *(
                patch(f"b{n}", f"[PATCH {n}/3] {title}", "a", minute=DAY)
                for n, title in enumerate(["One", "Two", "Three"], 1)
            ),
        ],
        ["a a1 a2", "b1 b2 b3 < a"],
    ),
    "a later version of a missing patch": (
        [pair("a")[0], patch("b", "[PATCH v2 2/2] Two", "a1", minute=5)],
        ["a1", "b < a1"],
    ),
    "one patch of three, redone by itself": (
        [*sent("a", titles="XYZ"), patch("b", "[PATCH v2] Y", "a", "a2", minute=DAY)],
        ["a a1 a2 a3", "b"],
    ),
    "one title from two authors": (
        [patch("a", "[PATCH] Fix"), patch("b", "[PATCH v2] Fix", sender="Bob Roe", minute=9)],
        ["a", "b"],
    ),
    "one title for two files": (
        [patch("a", "[PATCH] Fix a typo"), patch("b", "[PATCH] Fix a typo", path="b.c", minute=9)],
        ["a", "b"],
    ),
    "references in a circle": (
        [patch("a", "[PATCH 1/2] One", "b"), patch("b", "[PATCH 2/2] Two", "a", minute=1)],
        ["a b"],
    ),
}
