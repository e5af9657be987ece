from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.recurrence import Rule, describe


@pytest.mark.parametrize(
    "text",
    [
        "rrule:freq=weekly;byday=tu,mo",
        "FREQ=WEEKLY;BYDAY=MO, TU,;",
        "BYDAY=MO,TU;FREQ=WEEKLY;X-APP=1;INTERVAL=1;BYMONTH=",
        "FREQ=WEEKLY;BYDAY=MO,TU;UNTIL=99991231T235959Z",
        "RSCALE=GREGORIAN;FREQ=WEEKLY;BYDAY=MO,TU",
    ],
)
def test_untidy_text_reads_as_the_clean_rule(text):
    assert Rule.parse(text) == Rule.parse("FREQ=WEEKLY;BYDAY=MO,TU")


def test_a_rule_is_written_as_it_is_read():
    text = "FREQ=YEARLY;INTERVAL=2;UNTIL=20300101T090000Z;BYDAY=-1SU;BYMONTH=3,10;BYHOUR=0;WKST=SU"
    assert str(Rule.parse(text)) == text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "how often"),
        ("every day", "Write the repeat rule like"),
        ("FREQ=DAILY;X-A=\x00", "Write the repeat rule like"),
        ("FREQ=FORTNIGHTLY", "how often"),
        ("FREQ=DAILY;FREQ=WEEKLY", "FREQ twice"),
        ("FREQ=DAILY;INTERVAL=0", "INTERVAL takes"),
        ("FREQ=DAILY;COUNT=" + "9" * 30, "COUNT takes"),
        ("FREQ=DAILY;UNTIL=soon", "UNTIL takes"),
        ("FREQ=DAILY;UNTIL=00010101T000000Z", "UNTIL takes"),
        ("FREQ=MONTHLY;BYMONTHDAY=0", "but not 0"),
        ("FREQ=MONTHLY;BYDAY=XX", "BYDAY takes"),
        ("FREQ=YEARLY;RSCALE=HEBREW", "RSCALE=HEBREW"),
        ("FREQ=DAILY;BYHOUR=" + "1," * 1000, "2,000 characters"),
    ],
)
def test_a_bad_rule_is_refused_with_the_reason(text, reason):
    with pytest.raises(InvalidInput, match=reason) as refused:
        Rule.parse(text)
    assert refused.value.field == "rrule"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("FREQ=DAILY;COUNT=10", "Every day, 10 times"),
        ("FREQ=WEEKLY;INTERVAL=2", "Every 2 weeks on Monday"),
        ("FREQ=WEEKLY;BYDAY=MO,WE,FR", "Every week on Monday, Wednesday and Friday"),
        ("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "Every weekday"),
        ("FREQ=MONTHLY", "Every month on the 22nd"),
        ("FREQ=MONTHLY;BYMONTHDAY=-1,11", "Every month on the 11th and last day"),
        ("FREQ=MONTHLY;BYDAY=2TU", "Every month on the second Tuesday"),
        ("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "Every month on the last weekday"),
        ("FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13", "Every month on the 13th if it is a Friday"),
        ("FREQ=YEARLY;UNTIL=20300322", "Every year on 22 March, until 22 March 2030"),
        ("FREQ=YEARLY;BYMONTH=11;BYDAY=4TH", "Every year on the fourth Thursday in November"),
        ("FREQ=YEARLY;BYWEEKNO=20", "Every year, by a custom rule"),
    ],
)
def test_a_rule_is_described_in_plain_words(text, words):
    assert describe(Rule.parse(text), date(2027, 3, 22)) == words


def test_the_last_day_is_named_as_it_is_in_the_series_zone():
    start = datetime(2027, 6, 7, 20, tzinfo=ZoneInfo("America/New_York"))
    rule = Rule.parse("FREQ=DAILY;UNTIL=20270611T035959Z")
    assert describe(rule, start) == "Every day, until 10 June 2027"
