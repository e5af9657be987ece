"""PROPFIND, GET and HEAD."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from django.http import HttpResponse, HttpResponseNotModified
from django.utils.http import http_date

from nexus_site.dav import markup, properties
from nexus_site.dav.addresses import Level
from nexus_site.dav.collections import collections_of
from nexus_site.dav.contents import MemberBodies, content_of
from nexus_site.dav.errors import DAV, BadRequest, Forbidden
from nexus_site.dav.properties import DataWriter, Properties
from nexus_site.dav.request import DavRequest
from nexus_site.dav.resources import Resource
from nexus_site.dav.selection import PropertySelection
from nexus_site.lib.ical.writing import CONTENT_TYPE

_FOLDERS_IN = {
    Level.ROOT: [Level.PRINCIPALS, Level.HOMES],
    Level.PRINCIPALS: [Level.PRINCIPAL],
    Level.HOMES: [Level.HOME],
}
_MEMBERS_A_BATCH = 500
_FOR_BROWSERS = "This is a CalDAV address. Give it to your calendar app.\n"


def propfind(request: DavRequest) -> HttpResponse:
    selection = PropertySelection.of(request.xml(f"{DAV}propfind"))
    depth = request.http.headers.get("Depth", "1").strip().lower()
    if depth not in ("0", "1", "infinity"):
        raise BadRequest("Depth must be 0, 1 or infinity.")
    if depth == "infinity" and request.address.level in (*_FOLDERS_IN, Level.HOME):
        raise Forbidden("Use a Depth of 0 or 1 here.", f"{DAV}propfind-finite-depth")
    if request.address.level is Level.MEMBER:
        member = request.member(request.collection())
        return markup.multistatus(member_responses(request, selection, [member]))
    own = selection.response(_of_folder(request))
    return markup.multistatus(chain([own], () if depth == "0" else _children(request, selection)))


def get(request: DavRequest) -> HttpResponse:
    if request.address.level is not Level.MEMBER:
        if request.address.level is Level.COLLECTION:
            request.collection()
        return HttpResponse(_FOR_BROWSERS, "text/plain; charset=utf-8")
    collection = request.collection()
    member = request.member(collection)
    request.precondition.check_match(member.etag)
    headers = {"ETag": member.etag, "Last-Modified": http_date(member.modified_at.timestamp())}
    if tag := collection.schedule_tag(member):
        headers["Schedule-Tag"] = tag
    if request.precondition.excludes(member.etag):
        return HttpResponseNotModified(headers=headers)
    return HttpResponse(
        content_of(request.reader, collection, member), CONTENT_TYPE, headers=headers
    )


def head(request: DavRequest) -> HttpResponse:
    response = get(request)
    if response.content:
        response["Content-Length"] = len(response.content)
        response.content = b""
    return response


def _of_folder(request: DavRequest) -> Properties:
    if request.address.level is Level.COLLECTION:
        return properties.of_collection(request.user, request.viewer, request.collection())
    return properties.of_folder(request.user, request.viewer, request.address.level)


def _children(request: DavRequest, selection: PropertySelection) -> Iterator[str]:
    user, viewer = request.user, request.viewer
    match request.address.level:
        case Level.COLLECTION:
            members = request.collection().members(request.reader)
            yield from member_responses(request, selection, members)
        case Level.HOME:
            for collection in collections_of(viewer):
                yield selection.response(properties.of_collection(user, viewer, collection))
        case level:
            for child in _FOLDERS_IN.get(level, ()):
                yield selection.response(properties.of_folder(user, viewer, child))


def member_responses(
    request: DavRequest,
    selection: PropertySelection,
    members: Iterable[Resource],
    write_data: DataWriter | None = None,
) -> Iterator[str]:
    """A batch at a time, so that a whole calendar's members are never in memory together."""
    collection, members = request.collection(), iter(members)
    while batch := list(islice(members, _MEMBERS_A_BATCH)):
        contents = MemberBodies(request.reader, collection, batch)
        offered = properties.of_members(request.user, collection, contents, write_data)
        yield from map(selection.for_members(offered), batch)
