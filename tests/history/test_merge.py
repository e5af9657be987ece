import random

import pytest

from nexus_site.features.history.merge import Keep, merge


def lines(text):
    return text.replace("/", "\n")


@pytest.mark.parametrize(
    ("base", "one", "other", "merged"),
    [
        ("a/b", "A/b", "a/B", "A/B"),
        ("a/b/c", "b/c", "a/b", "b"),
        ("a/b/c", "a/c", "a/b/C", "a/C"),
        ("a/b", "new/a/b", "a/b/last", "new/a/b/last"),
        ("a/b", "a/B", "a/b/c", "a/B/c"),
        ("a/b", "a/b more/c", "a/b more/c/d", "a/b more/c/d"),
        ("a/b", "a/x/b", "a/x/b!", "a/x/b!"),
        ("a/b/c", "a/c", "c", "c"),
        ("We go. It is far.", "We ran. It is far.", "We go. It is near.", "We ran. It is near."),
        ("今天下雨，明天晴", "昨天下雨，明天晴", "今天下雨，明天阴", "昨天下雨，明天阴"),
        ("- [ ] Pack", "- [x] Pack", "- [ ] Pack bags", "- [x] Pack bags"),
        ("- [ ] a/b/c", "- [x] a/b/c", "b/c/- [ ] a", "b/c/- [x] a"),
        ("a/b", "", "", ""),
        ("a/b/c/z", "a/z", "a/b/new/c/z", "a/new/z"),
    ],
)
def test_different_parts_merge_whichever_side_is_mine(base, one, other, merged):
    for mine, theirs in ((one, other), (other, one)):
        result = merge(lines(base), lines(mine), lines(theirs))
        assert (result.clashes, result.text(Keep.MINE)) == ([], lines(merged))


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [("a", "a/mine", "a/theirs", "a/theirs/mine"), ("a/", "a/m", "a/t", "a/t/m")],
)
def test_lines_that_both_add_at_one_place_are_all_kept(base, mine, theirs, merged):
    result = merge(lines(base), lines(mine), lines(theirs))
    assert (result.clashes, result.text(Keep.MINE)) == ([], lines(merged))


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "both"),
    [
        ("a/at 9/z", "a/at 10/z", "a/at 11/z", "a/at 10/at 11/z"),
        ("a/b c/z", "a/z", "a/b c d/z", "a/b c d/z"),
        ("a/b/z", "a/b one/z", "a/b two/z", "a/b one/b two/z"),
        ("x", "mine", "theirs", "mine//---//theirs"),
    ],
)
def test_the_same_words_clash(base, mine, theirs, both):
    result = merge(lines(base), lines(mine), lines(theirs))
    assert len(result.clashes) == 1
    assert [result.text(keep) for keep in Keep] == [lines(each) for each in (mine, theirs, both)]


def edited(chance, text, mark):
    words = text.split(" ")
    for number in range(chance.randint(0, 4)):
        place = chance.randrange(len(words) + 1)
        new = chance.choice([[], [f"{mark}{number}"], ["\n", f"{mark}{number}", "\n"], ["\n"]])
        words[place : place + chance.choice([0, 0, 1, 3])] = new
    return " ".join(words)


def test_no_new_word_is_lost_and_an_idle_side_changes_nothing():
    chance = random.Random(12)
    for _ in range(1500):
        spaced = " ".join(chance.choice([f"w{n}", f"w{n}", "the", "\n"]) for n in range(25))
        texts = (spaced, edited(chance, spaced, "m"), edited(chance, spaced, "t"))
        base, mine, theirs = (text.replace(" \n", "\n").replace("\n ", "\n") for text in texts)
        assert merge(base, mine, base).text(Keep.THEIRS) == mine
        assert merge(base, mine, mine).text(Keep.BOTH) == mine
        result, old = merge(base, mine, theirs), set(base.split())
        words = result.text(Keep.BOTH).split()
        new = (set(mine.split()) | set(theirs.split())) - old
        assert sorted(word for word in words if word not in old and word != "---") == sorted(new)
        if not result.clashes:
            kept = old & set(mine.split()) & set(theirs.split())
            assert set(words) - {"the"} == (kept | new) - {"the"}
