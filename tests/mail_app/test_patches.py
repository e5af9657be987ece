"""Subjects, diffs, trailers and comparisons, with no storage."""

import pytest

from mail_app.patches.comparison import interdiff, pair_patches
from mail_app.patches.diffs import diff_start, summarise_diff
from mail_app.patches.subjects import parse_subject
from tests.mail_app.patches import diff, grouped, mail, patch, reply, sent
from tests.mail_app.series_cases import PULL

BOB = "Bob Roe <bob@example.org>"


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("[PATCH] Fix", (None, 0, None, ())),
        ("[dev] [RFC PATCH net-next v12 03/10] Fix", (3, 10, 12, ("dev", "net-next"))),
        ("[net,V2,1/2] Fix", (1, 2, 2, ("net",))),
        ("[v2PATCH12/15] Fix", (12, 15, 2, ())),
        ("[PATCHv3 2 of 4]: Fix", (2, 4, 3, ())),
        ("[PATCH v5.10 1/2] Fix", (1, 2, None, ("v5.10",))),
        ("[PATCH 6.1/6.6] Fix", (None, 0, None, ("6.1/6.6",))),
        ("[PATCH ipv6 3/n] Fix", (3, 0, None, ("ipv6",))),
        ("Fwd: [PATCH][RESEND][v2] Fix", (None, 0, 2, ())),
    ],
)
def test_a_subject_gives_its_number_total_version_and_labels(subject, expected):
    found = parse_subject(subject)

    assert (found.number, found.total, found.version, found.labels) == expected
    assert (found.title, found.is_reply) == ("Fix", False)


@pytest.mark.parametrize("subject", ["Re: [PATCH] x", "[dev] RE: x", "AW: x", "Re[2]: x"])
def test_a_reply_is_known_by_its_subject(subject):
    assert parse_subject(subject).is_reply


@pytest.mark.parametrize(
    ("text", "files", "counts"),
    [
        (diff("a b/c.txt", 2), ["a b/c.txt"], (2, 1)),
        ("diff --git a/x b/y\nsimilarity index 100%\nrename from x\nrename to y\n", "xy", (0, 0)),
        ("diff --git a/x b/x\nold mode 100644\nnew mode 100755\n", "x", (0, 0)),
        ("diff --git a/x b/x\nnew file mode 100644\nindex 0000000..e69de29\n", "x", (0, 0)),
        ("diff --git a/x b/x\nindex 1..2\nGIT binary patch\nliteral 1\nIcmZPo0\n", "x", (0, 0)),
        ('diff --git "a/\\303\\251" "b/\\303\\251"\ndeleted file mode 100644\n', "é", (0, 0)),
        ("diff -r 1 -r 2 x\n--- a/x\tMon\n+++ /dev/null\tMon\n@@ -1 +0,0 @@\n-a\n", "x", (0, 1)),
        (f"Index: d/x\n{'=' * 20}\n--- d/x\t1\n+++ d/x\t2\n@@ -1 +1 @@\n-a\n+b\n", ["d/x"], (1, 1)),
        ("--- v1.orig/d/x\n+++ v1/d/x\n@@ -1,2 +1,2 @@\n\n--- a\n+++ b\n-- \n2.4", ["d/x"], (1, 1)),
    ],
)
def test_a_diff_gives_its_files_and_lines(text, files, counts):
    body = f"A diff - of sorts:\n--- not this\n\n{text}"
    found = summarise_diff(body[diff_start(body) :])

    assert (list(found.files), (found.added, found.removed)) == (list(files), counts)


def test_a_pull_request_gives_its_source_and_the_files_of_its_diffstat():
    [series] = grouped([mail("a", "[GIT PULL] Fixes", body=PULL)])

    assert series.pull_source == "https://git.example.org/ann/tree.git tags/fixes"
    assert (series.files, series.added, series.removed) == ({"net/core.c", "net/new.c"}, 3, 2)


def trailers(*replies):
    [series] = grouped([*sent("a"), *replies])
    return [[str(each) for each in patch.trailers] for patch in series.patches]


def test_a_trailer_counts_for_its_patch_and_from_the_cover_for_all():
    found = trailers(
        reply("r", "a", "a2", body=f"Reviewed-by: {BOB}"),
        reply("s", "r", body="acked-by: cy@example.org", sender="Cy", minute=70),
        reply("t", "a", body=f"Tested-by: {BOB}\nReviewed-by: Bob <BOB@example.org>"),
    )

    assert found == [
        [f"Tested-by: {BOB}", "Reviewed-by: Bob <BOB@example.org>"],
        [f"Reviewed-by: {BOB}", "Acked-by: cy@example.org", f"Tested-by: {BOB}"],
    ]


@pytest.mark.parametrize(
    ("written", "taken"),
    [
        ("Bob Roe\n<bob@example.org>", BOB),
        ("Bob Roe <bob@example.org<mailto:bob@example.org>>", BOB),
        (f"{BOB}, thanks!", BOB),
        (f"{BOB} # on arm64", f"{BOB} # on arm64"),
        ("Roe, Bob (Firm) <bob+dev@example.org>", "Roe, Bob (Firm) <bob+dev@example.org>"),
    ],
)
def test_a_trailer_is_read_as_mailers_leave_it(written, taken):
    assert trailers(reply("r", "a1", body=f"  Acked-by: {written}"))[0] == [f"Acked-by: {taken}"]


@pytest.mark.parametrize(
    "body",
    [
        f"> Acked-by: {BOB}",
        f"Not yet an Acked-by: {BOB}",
        "Acked-by: Bob Roe <bob@example.net>",
        "Acked-by: bob@example.org <cy@example.org>",
        f"No.\n-- \nAcked-by: {BOB}",
        f"No.\n\n-----Original Message-----\nAcked-by: {BOB}",
        f"--- a/x\n+++ b/x\n@@ -1,2 +1 @@\n Acked-by: {BOB}\n-x",
    ],
)
def test_a_trailer_that_is_not_its_sender_s_own_word_does_not_count(body):
    assert trailers(reply("r", "a1", body=body)) == [[], []]


def test_a_reply_to_one_revision_counts_for_no_other():
    replies = [reply("r", "a", "b", "b1", body=f"Acked-by: {BOB}", minute=90)]
    old, new = grouped([*sent("a"), *sent("b", "PATCH v2", "a", minute=70), *replies])

    assert [len(each.trailers) for each in (*old.patches, *new.patches)] == [0, 0, 1, 0]


def test_patches_are_paired_across_a_new_order_and_a_new_title():
    def revision(tag, minute, *patches):
        return [
            patch(f"{tag}{n}", f"[{tag} {n}/3] {title}", tag, path=path, added=size, minute=minute)
            for n, (title, path, size) in enumerate(patches, 1)
        ]

    old, new = grouped(
        revision("v1", 0, ("A", "a", 1), ("B", "b", 1), ("C", "c", 1))
        + revision("v2", 99, ("B", "b", 2), ("D", "d", 1), ("A again", "a", 1))
    )
    found = [((it.old or it.new).title, it.status) for it in pair_patches(old.patches, new.patches)]

    assert found == [("B", "changed"), ("D", "added"), ("A", "same"), ("C", "dropped")]


def test_an_interdiff_shows_what_changed_and_not_what_a_rebase_moved():
    head = "---\n--- a/f\n+++ b/f\n"
    old = f"Why.\n{head}@@ -1,2 +1,2 @@\n top\n-a\n+b\n@@ -9,3 +9,3 @@\n one\n-two\n+2\n three\n"
    new = (
        f"Why not.\n{head}@@ -21,2 +21,2 @@\n top\n-a\n+b\n"
        "@@ -29,4 +29,4 @@\n one\n-two\n+II\n three\n four\n"
    )

    assert interdiff(old, new) == (
        "--- a/Commit message\n+++ b/Commit message\n@@ -1 +1 @@\n-Why.\n+Why not.\n"
        "--- a/f\n+++ b/f\n@@ -29,4 +29,4 @@\n one\n-2\n+II\n three\n four\n"
    )
    assert interdiff(old, old) == ""
