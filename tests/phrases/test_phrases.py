import random
from datetime import UTC, date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from nexus_site.features.phrases import TYPE_NAMES, Present, read_due, read_phrase
from nexus_site.lib.errors import TooLarge
from nexus_site.lib.moments import resolve, wall_clock
from nexus_site.lib.recurrence import Rule

BERLIN = ZoneInfo("Europe/Berlin")
PRESENT = Present(datetime(2026, 5, 13, 9, 40, tzinfo=UTC), BERLIN)
LINES = Path(__file__).with_name("phrases.txt").read_text().splitlines()
TABLE = [line.split(" | ") for line in LINES if line and not line.startswith("#")]
LOOKALIKES = [
    *("Read May report", "Buy 2 tickets", "Sun cream", "March for science", "Call April"),
    *("Sat nav", "Fix issue #12", "Room 101", "Run 5k", "Weekly report", "Friday's notes"),
    *('Watch "Friday 1pm"', "Read “Tomorrow p1”", "Watch 'Next Friday'", "See [[Notes 3 May ]]"),
    *("Enjoy the sun", "Sat with Gran", "Black Friday deals", "Notes from Friday", "Swim 400m"),
    *("Buy 2m cable", "Meet at 10 Downing Street", "1:1 with the team", "Support 24/7"),
    *("Read pages 10-12", "Pay 5/6", "Pay 31 February", "Knock 3 times", "Tomorrow", "Go 25:00"),
    *("Wait until 3", "Good morning", "Buy 3/16 bit", "Daily Mail", "Learn C#", "Put on sun cream"),
]


def summary(draft):
    def shown(value):
        if isinstance(value, datetime):
            value = wall_clock(value, BERLIN).isoformat(timespec="minutes")
        return ",".join(sorted(value)) if isinstance(value, frozenset) else str(value)

    said = {name: value for name, value in vars(draft).items() if value and name != "title"}
    return " ".join(f"{name}={shown(value).removeprefix('2026-')}" for name, value in said.items())


@pytest.mark.parametrize("row", TABLE, ids=lambda row: row[0])
def test_a_phrase_means_what_it_says(row):
    reading = read_phrase(row[0], PRESENT)
    assert [reading.type_name, reading.draft.title, summary(reading.draft)] == row[1:]
    assert reading.is_confident


@pytest.mark.parametrize("text", LOOKALIKES)
def test_words_that_only_look_like_dates_stay_in_the_title(text):
    reading = read_phrase(text, PRESENT)
    assert (reading.draft.title, summary(reading.draft), reading.is_confident) == (text, "", False)


@pytest.mark.parametrize(
    ("type_name", "title"),
    [
        ("TASK", "Invoice"),
        ("EVENT", "Invoice p1"),
        ("REMINDER", "Invoice p1 #admin 30m"),
        ("NOTE", "Invoice Friday 1pm p1 30m"),
    ],
)
def test_what_a_type_cannot_hold_goes_back_into_the_title(type_name, title):
    assert read_phrase("Invoice Friday 1pm p1 #admin 30m", PRESENT, type_name).draft.title == title


def test_next_week_and_fortnights_follow_the_first_weekday():
    from_sunday = PRESENT._replace(first_weekday=6)
    assert read_phrase("Rest next Sunday", PRESENT).draft.due == date(2026, 5, 24)
    assert read_phrase("Rest next Sunday", from_sunday).draft.due == date(2026, 5, 17)
    assert read_phrase("Rest every other Sun", from_sunday).draft.rule.endswith("WKST=SU")


def test_today_is_the_users_own():
    in_auckland = Present(datetime(2026, 5, 13, 20, tzinfo=UTC), ZoneInfo("Pacific/Auckland"))
    assert read_phrase("Pay today", in_auckland).draft.due == date(2026, 5, 14)


def test_hours_elapse_and_days_follow_the_clock_when_it_changes():
    eve = Present(datetime(2026, 10, 24, 23, 30, tzinfo=UTC), BERLIN)
    starts = [read_phrase(text, eve).draft.start for text in ("Go in 2 hours", "Go 9am")]
    assert [f"{resolve(start, BERLIN):%H:%M}" for start in starts] == ["01:30", "08:00"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2027-10-30", "due=2027-10-30"),
        ("Dec 5", "due=12-05"),
        ("fri", "due=05-15"),
        ("in 2 days", "due=05-15"),
        ("every fri at 5pm", "due=05-15T17:00 rule=FREQ=WEEKLY;BYDAY=FR"),
        ("every! 3 weeks", "due=05-13 rule=FREQ=WEEKLY;INTERVAL=3 repeats_from_completion=True"),
        ("jeden Montag", None),
        ("tomorrow or so", None),
        ("", None),
    ],
)
def test_a_date_alone_is_read_whole_or_not_at_all(text, expected):
    draft = read_due(text, PRESENT)
    assert (draft and summary(draft)) == expected


def test_a_long_text_is_refused():
    with pytest.raises(TooLarge, match="at most 500"):
        read_phrase("every Mon " * 100_000, PRESENT)


def test_no_text_raises_and_no_word_is_lost():
    chance = random.Random(5)
    words = " ".join([*(row[0] for row in TABLE), *LOOKALIKES]).split()
    words += ["0", "999", "0m", "99:99", "2199-12-31", "\u017fun", "\u0663pm", "😀", '"', "years"]
    for _ in range(1500):
        text = chance.choice(" \t\xa0").join(chance.choices(words, k=chance.randint(1, 9)))
        reading = read_phrase(text, PRESENT, chance.choice([None, *TYPE_NAMES]))
        rest = list(text)
        for start, end in reading.spans:
            rest[start:end] = " " * (end - start)
        assert letters("".join(rest)) == letters(reading.draft.title), text
        assert reading.draft.rule is None or str(Rule.parse(reading.draft.rule)), text


def letters(text):
    return [character for character in text if not character.isspace() and character not in ",.;"]
