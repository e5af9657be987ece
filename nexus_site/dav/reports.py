"""REPORT. Filters, expansion and free-busy time are in `queries`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from xml.etree.ElementTree import Element

from django.http import HttpResponse

from nexus_site.accounts.user import folded
from nexus_site.dav import markup, properties, queries
from nexus_site.dav.addresses import DavPath, Level, NothingHere, segment
from nexus_site.dav.contents import MemberBodies
from nexus_site.dav.errors import CALDAV, DAV, BadRequest, Forbidden
from nexus_site.dav.mailboxes import INBOX, OUTBOX
from nexus_site.dav.markup import element
from nexus_site.dav.properties import DISPLAY_NAME
from nexus_site.dav.reading import member_responses
from nexus_site.dav.request import DavRequest
from nexus_site.dav.resources import Resource
from nexus_site.dav.scheduling import scheduling
from nexus_site.dav.selection import PropertySelection
from nexus_site.dav.sync import delta_since
from nexus_site.lib.ical.writing import CONTENT_TYPE

_ADDRESS_SET = f"{CALDAV}calendar-user-address-set"


def report(request: DavRequest) -> HttpResponse:
    root = request.xml()
    if root is None:
        raise BadRequest("A REPORT needs a body.")
    level, name = request.address.level, request.address.collection
    mailbox = request.collection().mailbox if name in (INBOX, OUTBOX) else ""
    if root.tag not in properties.reports_at(level, mailbox):
        raise Forbidden("This report is not offered here.", f"{DAV}supported-report")
    return _REPORTS[root.tag](request, root)


def _query(request: DavRequest, root: Element) -> HttpResponse:
    collection = request.collection()
    only = request.member(collection) if request.address.level is Level.MEMBER else None
    members = queries.matching(request.reader, collection, root, only)
    return markup.multistatus(_responses(request, root, members))


def _multiget(request: DavRequest, root: Element) -> HttpResponse:
    collection = request.collection()
    hrefs = dict.fromkeys((each.text or "").strip() for each in root.iterfind(f"{DAV}href"))
    # A member is answered once however often it is named, in the client's own spelling.
    hrefs_by_name, base = dict[str, str](), request.href
    for href in list(hrefs):
        with suppress(NothingHere):
            address = DavPath.of_href(request.user, href, base)
            if address.level is Level.MEMBER and address.collection == collection.name:
                hrefs_by_name.setdefault(address.member, href)
                del hrefs[href]
    found = collection.find_many(request.reader, hrefs_by_name)
    write_data = queries.data_writer(request.reader, collection, root)
    contents = MemberBodies(request.reader, collection, found.values())
    offered = properties.of_members(request.user, collection, contents, write_data)
    response = PropertySelection.of(root).for_members(offered)
    answers = [
        response(found[name], href) if name in found else _gone(href)
        for name, href in hrefs_by_name.items()
    ]
    return markup.multistatus([*answers, *map(_gone, hrefs)])


def _free_busy(request: DavRequest, root: Element) -> HttpResponse:
    own = scheduling().addresses_of(request.user)
    busy = queries.free_busy(request.reader, request.collection(), root, own)
    return HttpResponse(busy, CONTENT_TYPE)


def _sync(request: DavRequest, root: Element) -> HttpResponse:
    collection, base = request.collection(), request.href
    token = root.findtext(f"{DAV}sync-token", "").strip()
    delta = delta_since(request.reader, collection, token, _limit(root))
    gone = (_gone(base + segment(name)) for name in delta.gone)
    ending = [element(f"{DAV}sync-token", delta.token)]
    if delta.is_cut_off:
        reason = markup.error(f"{DAV}number-of-matches-within-limits")
        ending.insert(0, markup.response(base, markup.status(507) + reason))
    return markup.multistatus(chain(_responses(request, root, delta.members), gone, ending))


def _search_principals(request: DavRequest, root: Element) -> HttpResponse:
    """Nobody can find anyone but themselves."""
    addresses = " ".join(scheduling().addresses_of(request.user))
    values = {DISPLAY_NAME: request.user.name, _ADDRESS_SET: addresses}
    outcomes = [
        folded(search.findtext(f"{DAV}match", "")) in folded(values.get(searched.tag, ""))
        for search in root.iterfind(f"{DAV}property-search")
        for searched in search.iterfind(f"{DAV}prop/*")
    ]
    if not (any if root.get("test") == "anyof" else all)(outcomes):
        return markup.multistatus([])
    # The `caldav` library puts the names that it wants beside DAV:prop, and not in it.
    names = PropertySelection.of(root).names or (DISPLAY_NAME, f"{CALDAV}calendar-home-set")
    principal = properties.of_folder(request.user, request.viewer, Level.PRINCIPAL)
    return markup.multistatus([PropertySelection(names).response(principal)])


def _searchable_properties(request: DavRequest, root: Element) -> HttpResponse:
    searchable = (
        element(f"{DAV}prop", element(name))
        + element(f"{DAV}description", words, **{"xml:lang": "en"})
        for name, words in ((DISPLAY_NAME, "User name"), (_ADDRESS_SET, "E-mail address"))
    )
    content = "".join(element(f"{DAV}principal-search-property", each) for each in searchable)
    return markup.document(200, root.tag, [content])


def _responses(request: DavRequest, root: Element, members: Iterable[Resource]) -> Iterator[str]:
    write_data = queries.data_writer(request.reader, request.collection(), root)
    return member_responses(request, PropertySelection.of(root), members, write_data)


def _gone(href: str) -> str:
    return markup.response(href, markup.status(404))


def _limit(root: Element) -> int | None:
    text = root.findtext(f"{DAV}limit/{DAV}nresults")
    if text is None:
        return None
    with suppress(ValueError):
        if int(text) > 0:
            return int(text)
    raise BadRequest("The limit must be a whole number above 0.")


_REPORTS = {
    f"{CALDAV}calendar-query": _query,
    f"{CALDAV}calendar-multiget": _multiget,
    f"{CALDAV}free-busy-query": _free_busy,
    f"{DAV}sync-collection": _sync,
    f"{DAV}principal-property-search": _search_principals,
    f"{DAV}principal-search-property-set": _searchable_properties,
}
