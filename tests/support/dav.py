"""A small CalDAV client that calls Nexus in this process."""

from base64 import b64encode
from urllib.parse import quote, unquote
from xml.sax.saxutils import escape

import pytest
from defusedxml.ElementTree import fromstring
from django.test import Client

from nexus_site.accounts import users
from tests.support.users import token_for

NAMESPACES = {
    "D": "DAV:",
    "C": "urn:ietf:params:xml:ns:caldav",
    "A": "http://apple.com/ns/ical/",
    "CS": "http://calendarserver.org/ns/",
}
_DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())


def xml(root, content=""):
    """A body in which the prefixes D, C, A and CS can be used."""
    return f"<{root} {_DECLARED}>{content}</{root}>"


def prop(*names):
    return f"<D:prop>{''.join(f'<{name}/>' for name in names)}</D:prop>"


def basic(name, token):
    return f"Basic {b64encode(f'{name}:{token}'.encode()).decode()}"


def ics(uid, *lines, component="VEVENT"):
    """One calendar object. With no lines, an event is an hour on 22 March 2027."""
    if component == "VEVENT" and not lines:
        lines = ("SUMMARY:Lunch", "DTSTART:20270322T110000Z", "DTEND:20270322T120000Z")
    inner = [f"BEGIN:{component}", f"UID:{uid}", "DTSTAMP:20270101T000000Z", *lines]
    outer = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Tests//EN", *inner, f"END:{component}"]
    return "\r\n".join([*outer, "END:VCALENDAR", ""])


def condition(response):
    """The name of the precondition that a refusal gives, such as "valid-sync-token"."""
    return fromstring(response.content)[0].tag.partition("}")[2]


class Answer:
    """One DAV:response. Properties are named as in requests: `answer.text("D:getetag")`."""

    def __init__(self, element):
        self.element = element
        self.href = element.findtext("D:href", namespaces=NAMESPACES)
        self.name = unquote(self.href.rstrip("/").rpartition("/")[2])
        self.status = _code(element) or 200

    def status_of(self, name):
        found = (
            each for each in self._propstats if each.find(f"D:prop/{name}", NAMESPACES) is not None
        )
        return next(map(_code, found), None)

    def find_all(self, path):
        found = (each for each in self._propstats if _code(each) == 200)
        return [match for each in found for match in each.findall(f"D:prop/{path}", NAMESPACES)]

    def text(self, path):
        return next((each.text or "" for each in self.find_all(path)), None)

    def tags(self, path):
        return {each.tag.partition("}")[2] for each in self.find_all(path)}

    @property
    def _propstats(self):
        return self.element.findall("D:propstat", NAMESPACES)


class Multistatus(dict):
    """The answers by the decoded last segment of their address."""

    def __init__(self, response):
        assert response.status_code == 207, (response.status_code, response.content)
        root = fromstring(response.content)
        self.answers = [Answer(each) for each in root.findall("D:response", NAMESPACES)]
        self.token = root.findtext("D:sync-token", namespaces=NAMESPACES)
        super().__init__((answer.name, answer) for answer in self.answers)

    @property
    def statuses(self):
        return {name: answer.status for name, answer in self.items()}


class Dav:
    """Paths are encoded, and relative to the calendar home unless they start with "/".

    Keyword arguments are headers: If_Match='"1"'.
    """

    def __init__(self, viewer):
        self.name, self.token = users.get(viewer.user_id).name, token_for(viewer)
        self.home = f"/dav/calendars/{quote(self.name, safe='@')}/"
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": basic(self.name, self.token)}
        )

    def url(self, path):
        return path if path.startswith("/") else self.home + path

    def send(self, method, path, body="", content_type="application/xml", **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return self.client.generic(method, self.url(path), body, content_type, headers=headers)

    def get(self, path, **headers):
        return self.send("GET", path, **headers)

    def put(self, path, data, **headers):
        return self.send("PUT", path, data, "text/calendar; charset=utf-8", **headers)

    def delete(self, path, **headers):
        return self.send("DELETE", path, **headers)

    def move(self, path, destination, **headers):
        return self.send("MOVE", path, Destination=self.url(destination), **headers)

    def make_calendar(self, path, properties=""):
        body = xml("C:mkcalendar", f"<D:set><D:prop>{properties}</D:prop></D:set>")
        return self.send("MKCALENDAR", path, body)

    def propfind(self, path, *names, depth=0):
        body = xml("D:propfind", prop(*names))
        return Multistatus(self.send("PROPFIND", path, body, Depth=str(depth)))

    def properties(self, path, *names):
        return self.propfind(path, *names).answers[0]

    def proppatch(self, path, properties="", remove=()):
        content = (
            f"<D:set><D:prop>{properties}</D:prop></D:set><D:remove>{prop(*remove)}</D:remove>"
        )
        response = self.send("PROPPATCH", path, xml("D:propertyupdate", content))
        return Multistatus(response).answers[0]

    def etags(self, path):
        """A collection's members."""
        members = self.propfind(path, "D:getetag", depth=1).answers[1:]
        return {member.name: member.text("D:getetag") for member in members}

    def report(self, path, root, content):
        return self.send("REPORT", path, xml(root, content), Depth="1")

    def multiget(self, path, *hrefs):
        content = "".join(f"<D:href>{escape(href)}</D:href>" for href in hrefs)
        asked = prop("D:getetag", "C:calendar-data")
        return Multistatus(self.report(path, "C:calendar-multiget", asked + content))

    def try_sync(self, path, token="", limit=None):
        content = f"<D:sync-token>{token}</D:sync-token><D:sync-level>1</D:sync-level>"
        if limit is not None:
            content += f"<D:limit><D:nresults>{limit}</D:nresults></D:limit>"
        return self.report(path, "D:sync-collection", content + prop("D:getetag"))

    def sync(self, path, token="", limit=None):
        return Multistatus(self.try_sync(path, token, limit))


def _code(element):
    status = element.findtext("D:status", namespaces=NAMESPACES)
    return int(status.split()[1]) if status else None


@pytest.fixture
def dav(viewer):
    return Dav(viewer)


@pytest.fixture
def stored_etag(dav):
    """Makes the calendar "work/" with the event "a.ics", and gives that event's ETag."""
    assert dav.make_calendar("work/").status_code == 201
    assert dav.put("work/a.ics", ics("a")).status_code == 201
    return dav.get("work/a.ics")["ETag"]
