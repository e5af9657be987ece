"""What people type and what CalDAV clients send, damaged: it is understood or refused."""

from pathlib import Path

import pytest

from nexus_site.lib.markdown import render_markdown
from nexus_site.lib.markdown.checklists import checklist_items, with_tick
from tests.access.owned import fill
from tests.faults.fuzzing import FACTOR, damaged
from tests.faults.samples import CALENDAR_LINES, CALENDARS, MARKDOWN, MARKDOWN_MARKS
from tests.support.dav import prop, xml
from tests.support.users import signed_in

PHRASES = [
    line.partition(" | ")[0]
    for line in (Path(__file__).parents[1] / "phrases/phrases.txt").read_text().splitlines()
    if " | " in line
]
SEARCH_WORDS = ["type:task", "#", '#"a b"', 'space:"', "after:2027", "before:0000", "after:9999-12"]
SEARCH_WORDS += ["before:0001-01-01", "NEAR(", "AND", "OR", "NOT", "title:", "^", "-", "privat*"]
RANGE = 'start="20270301T000000Z" end="20270401T000000Z"'
FILTER = f"""<C:filter><C:comp-filter name="VCALENDAR">
<C:comp-filter name="VEVENT">
<C:time-range {RANGE}/>
<C:prop-filter name="SUMMARY"><C:text-match collation="i;octet">L</C:text-match></C:prop-filter>
</C:comp-filter>
</C:comp-filter></C:filter>"""
EXPANDED = f"<D:prop><C:calendar-data>\n<C:expand {RANGE}/>\n</C:calendar-data></D:prop>"
SETTING = """<D:set><D:prop>
<D:displayname>Work</D:displayname>
<A:calendar-color>#112233FF</A:calendar-color>
<A:calendar-order>1</A:calendar-order>
</D:prop></D:set>"""
SYNC = "<D:sync-token></D:sync-token>\n<D:limit><D:nresults>5</D:nresults></D:limit>"
DAV_REQUESTS = [
    ("PROPFIND", "D:propfind", prop("D:getetag", "CS:getctag")),
    ("PROPPATCH", "D:propertyupdate", SETTING),
    ("MKCALENDAR", "C:mkcalendar", SETTING),
    ("REPORT", "C:calendar-query", f"{EXPANDED}\n{FILTER}"),
    (
        "REPORT",
        "C:calendar-multiget",
        f"{EXPANDED}\n<D:href>/dav/calendars/owner/work/a.ics</D:href>",
    ),
    ("REPORT", "C:free-busy-query", f"<C:time-range {RANGE}/>"),
    ("REPORT", "D:sync-collection", f"{SYNC}\n{prop('D:getetag')}"),
]
ELEMENTS = [
    *("<C:is-not-defined/>", "<C:time-range/>", '<C:time-range end="00010101T000000Z"/>'),
    *(f'<C:comp-filter name="VALARM"><C:time-range {RANGE}/></C:comp-filter>', "<D:href/>"),
    *("<D:href>http://[</D:href>", "<D:allprop/>", "<C:timezone>x</C:timezone>", "<C:comp/>"),
    *("<D:sync-token>x-1</D:sync-token>", f"<C:limit-recurrence-set {RANGE}/>", "<x xmlns=''/>"),
    "<C:calendar-timezone>BEGIN:VTIMEZONE</C:calendar-timezone>",
]


def test_phrases(viewer, chance, errors):
    browser, words = signed_in(viewer), " ".join(PHRASES).split()
    statuses = set()
    for _ in range(60 * FACTOR):
        text = damaged(chance, f"{chance.choice(PHRASES)} {chance.choice(words)}", words)
        with errors.trying(text):
            browser.get("/palette/", {"q": text})
            sent = {"text": text, "type": chance.choice(["", "EVENT", "TASK", "REMINDER"])}
            statuses.add(browser.post("/quick-add/", sent).status_code)
    assert min(statuses) < 400


def test_search_queries(viewer, api, chance, errors):
    fill(viewer)
    browser = signed_in(viewer)
    for _ in range(50 * FACTOR):
        text = damaged(chance, f"private {chance.choice(SEARCH_WORDS)}", SEARCH_WORDS)
        with errors.trying(text):
            assert browser.get("/search/", {"q": text}).status_code == 200
            assert browser.get("/links/suggest/", {"q": text}).status_code == 200


def test_markdown_holds_no_script_and_each_box_ticks_alone(chance, errors):
    for _ in range(60 * FACTOR):
        text = damaged(chance, MARKDOWN, MARKDOWN_MARKS)
        with errors.trying(text):
            assert "<script" not in render_markdown(text)
            if boxes := checklist_items(text):
                box = chance.choice(boxes)
                after = checklist_items(with_tick(text, box.key, not box.is_done))
                assert [it.is_done for it in after] == [it.is_done != (it is box) for it in boxes]


@pytest.mark.usefixtures("stored_etag")
def test_caldav_xml(dav, chance, errors):
    statuses = set()
    for number, (method, root, content) in enumerate(DAV_REQUESTS * 25 * FACTOR):
        body = xml(root, damaged(chance, content, ELEMENTS))
        path = f"new-{number % 50}/" if method == "MKCALENDAR" else "work/"
        with errors.trying(body):
            statuses.add(dav.send(method, path, body, Depth="1").status_code)
    assert {207, 400} <= statuses


@pytest.mark.usefixtures("stored_etag")
def test_whatever_caldav_accepts_can_be_read_shown_and_deleted(viewer, dav, chance, errors):
    browser, statuses = signed_in(viewer), set()
    for _ in range(50 * FACTOR):
        data = damaged(chance, chance.choice(CALENDARS), CALENDAR_LINES)
        with errors.trying(data):
            statuses.add(status := dav.put("work/b.ics", data).status_code)
            if status < 300:
                assert dav.get("work/b.ics").status_code == 200
                dav.report("work/", "C:calendar-query", EXPANDED + FILTER)
                browser.get("/calendar/week/2027-03-22/")
                assert chance.random() < 0.5 or dav.delete("work/b.ics").status_code == 204
    assert {201, 403} <= statuses
