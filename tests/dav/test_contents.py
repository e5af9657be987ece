"""A PUT gets an ETag, and with it the promise that its bytes are what is served."""

from base64 import b64encode
from random import Random

import pytest

from nexus_site.dav.contents import MAX_PACKED_BYTES
from nexus_site.store import Query
from tests.calendar_app.dav.support import series
from tests.support.app import on_both_back_ends
from tests.support.dav import Multistatus, ics, prop

PATH = "work/a.ics"
START = "DTSTART:20270322T110000Z"
ORDINARY = {
    "event": ics("a", "X-FIRST:1", "SUMMARY:Zoë <&>", START),
    "bare line feeds": ics("a").replace("\r\n", "\n"),
    "series": series(3, 2),
    "overrides alone": series(3, 2, summary=""),
    "to-do": ics("a", "DESCRIPTION:Both\\, too", "SUMMARY:Sweep", component="VTODO"),
    "journal": ics("a", "DESCRIPTION:Rain", "SUMMARY:Monday", component="VJOURNAL"),
}
NOISE = b64encode(Random(1).randbytes(MAX_PACKED_BYTES + 1)).decode()
REWRITTEN = {
    "Latin-1": ics("a", "SUMMARY:Zoë", START).encode("latin-1"),
    "a byte order mark": ics("a").encode("utf-8-sig"),
    "a control character": ics("a", "SUMMARY:A\x0bB", START).encode(),
    "a method": ics("a").replace("VERSION:2.0", "VERSION:2.0\r\nMETHOD:REQUEST").encode(),
    "large": ics("a", START, f"X-NOISE:{NOISE}").encode(),
}


@pytest.fixture(autouse=True)
def _calendar(dav):
    dav.make_calendar("work/")


def uploads(viewer):
    return [item for item in viewer.read(Query(viewer.partition.key)) if "upload" in item]


@pytest.mark.parametrize("sent", ORDINARY.values(), ids=ORDINARY)
def test_every_way_of_reading_gives_the_upload(dav, sent):
    etag = dav.put(PATH, sent)["ETag"]

    asked = prop("C:calendar-data") + '<C:filter><C:comp-filter name="VCALENDAR"/></C:filter>'
    queried = Multistatus(dav.report("work/", "C:calendar-query", asked))
    data = sent if isinstance(sent, bytes) else sent.encode()
    assert (dav.get(PATH).content, dav.get(PATH)["ETag"]) == (data, etag)
    for answer in (queried, dav.multiget("work/", dav.url(PATH))):
        assert answer["a.ics"].text("C:calendar-data").encode() == data
    assert dav.properties(PATH, "D:getcontentlength").text("*") == str(len(data))


@pytest.mark.parametrize("sent", REWRITTEN.values(), ids=REWRITTEN)
def test_what_is_served_in_other_words_gets_no_etag(viewer, dav, sent):
    response = dav.put(PATH, sent)

    assert (response.status_code, response.get("ETag")) == (201, None)
    assert dav.get(PATH).content != sent
    assert not uploads(viewer)


def test_the_etag_changes_exactly_when_the_bytes_do(dav):
    reworded = ics("a").replace("//Tests//", "//Others//")
    first, again, other = (dav.put(PATH, each)["ETag"] for each in (ics("a"), ics("a"), reworded))

    assert first == again != other
    assert dav.get(PATH).text == reworded


def test_a_series_keeps_its_promise_as_overrides_come_and_go(dav):
    for sent in (series(2, 3), series(3, 4), series(4, summary=""), series(5), series()):
        etag, stored = dav.put(PATH, sent)["ETag"], dav.get(PATH)
        assert (stored["ETag"], stored.content) == (etag, sent)


@on_both_back_ends
def test_an_upload_is_served_until_an_edit_and_goes_with_its_item(viewer, api, dav):
    etag = dav.put(PATH, ics("a"))["ETag"]
    [event] = api.ok("GET", "events")["items"]
    assert len(uploads(viewer)) == 1

    api.ok("PATCH", f"events/{event['id']}", {"title": "Brunch"})
    assert "SUMMARY:Brunch" in dav.get(PATH, If_None_Match=etag).text

    api.ok("DELETE", f"events/{event['id']}")
    assert not uploads(viewer)


def test_a_client_must_fetch_what_nexus_has_added(api, dav):
    dav.put(PATH, ics("a"))
    [event] = api.ok("GET", "events")["items"]
    api.ok("PATCH", f"events/{event['id']}", {"color": "red"})

    assert "ETag" not in dav.put(PATH, ics("a"))
    assert "COLOR:red" in dav.get(PATH).text


def test_a_client_must_fetch_a_repeating_task_that_it_completed(dav):
    lines = ("SUMMARY:Bins", "DTSTART:20270322T110000Z", "DUE:20270322T110000Z", "RRULE:FREQ=DAILY")
    assert "ETag" in dav.put(PATH, ics("a", *lines, component="VTODO"))

    assert "ETag" not in dav.put(PATH, ics("a", *lines, "STATUS:COMPLETED", component="VTODO"))
    assert "RRULE" not in dav.get(PATH).text
