"""PUT, DELETE, COPY and MOVE of a member. Each checks and writes in one use case."""

from dataclasses import replace

from django.http import HttpResponse

from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.dav.addresses import DavPath, Level, NothingHere
from nexus_site.dav.collections import Collection, ResourceFormat, collection_named
from nexus_site.dav.contents import content_of, keep_upload
from nexus_site.dav.errors import (
    CALDAV,
    DAV,
    BadRequest,
    DavError,
    Forbidden,
    InvalidData,
    PreconditionFailed,
    ReadOnly,
)
from nexus_site.dav.names import NAME_RULE, is_name
from nexus_site.dav.request import DavRequest
from nexus_site.dav.resources import MAX_RESOURCE_BYTES, PutBody, Resource
from nexus_site.features.ical_originals.large_lines import keep_parts, set_apart
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.ical.own_alarms import take_alarms
from nexus_site.lib.ical.reading import MAX_ENTRY_LINES, RawComponent, is_icalendar, read_file
from nexus_site.lib.text_files import UTF_8


def put(request: DavRequest) -> HttpResponse:
    if "Content-Range" in request.http.headers:
        raise BadRequest("Send the whole item.")
    try:
        upload = upload_of(request.body(MAX_RESOURCE_BYTES), request.http.content_type or "")
        response = _answer(was_created=_store(request.viewer, request, upload))
    except TooLarge as refusal:
        raise DavError(413, refusal.message, f"{CALDAV}max-resource-size") from None
    except InvalidInput as refusal:
        raise InvalidData(refusal.message) from None
    # An ETag here promises that a GET gives the very bytes that were sent (RFC 4791, 5.3.4).
    collection = request.collection()
    stored = collection.find(request.reader, request.address.member)
    if stored and content_of(request.reader, collection, stored) == upload.data:
        response["ETag"] = stored.etag
    if stored and (tag := collection.schedule_tag(stored)):
        response["Schedule-Tag"] = tag
    return response


def delete(request: DavRequest) -> HttpResponse:
    _remove(request.viewer, request)
    return _answer(was_created=False)


def copy_or_move(request: DavRequest) -> HttpResponse:
    href = request.http.headers.get("Destination")
    if not href:
        raise BadRequest("The Destination header is missing.")
    try:
        destination = DavPath.of_href(request.user, href, request.href)
    except NothingHere:
        destination = None
    if destination is None or destination.level is not Level.MEMBER:
        raise Forbidden("The destination must be in one of your calendars.")
    if destination == request.address:
        raise Forbidden("The item is at that address already.")
    return _answer(was_created=_transfer(request.viewer, request, destination))


@use_case
def _store(work: Work, /, request: DavRequest, upload: PutBody) -> bool:
    """Returns whether the member is new."""
    name, collection = request.address.member, _receiving(work, request.address)
    work = collection.part_of(work)
    current = collection.find(work, name)
    request.precondition.check_schedule_tag(collection, current)
    if (
        current
        and collection.space_id
        and _store_alarms(work, request, collection, current, upload)
    ):
        return False
    format_ = _format(collection, upload.component)
    _check_precondition(request, current)
    earlier_etag = current.earlier_etag if current else None
    upload = replace(
        upload,
        edits_earlier_text=request.precondition.names(earlier_etag),
        keeps_answers=bool(request.precondition.schedule_tags) and not request.precondition.match,
    )
    if current is None:
        _check_uid_is_free(work, request, collection, upload.uid)
    elif (current.component, current.uid) != (upload.component, upload.uid):
        raise _uid_conflict("The item at this address has another UID or type.", request.href)
    is_whole = _stored_with_files(work, format_, collection, name, upload, current)
    if current and not work.own_edits:
        if collection.space_id or content_of(work.committed, collection, current) == upload.data:
            return False
        # The same item in other words still needs another ETag.
        work.save(current.entities[0], even_if_unchanged=True)
    if is_whole:
        keep_upload(work, collection, format_, name, upload)
    return current is None


def _store_alarms(
    work: Work, request: DavRequest, collection: Collection, current: Resource, upload: PutBody
) -> bool:
    """Returns whether they were all that the upload changes."""
    format_ = collection.format_for(upload.component)
    if not format_ or (current.component, current.uid) != (upload.component, upload.uid):
        return False
    given = upload_of(current.data)
    if _alarms_of(given) == _alarms_of(upload):
        return False
    _check_precondition(request, current)
    return format_.store_alarms(work, current, given, upload)


def _alarms_of(upload: PutBody) -> list[str]:
    return sorted(line for it in upload.entries for line in take_alarms(it.parse()).inner_lines())


def _check_precondition(request: DavRequest, member: Resource | None) -> None:
    precondition = request.precondition
    if member is None:
        precondition.check(None)
    elif precondition.match and not precondition.names(member.etag):
        is_upgraded = precondition.names(member.earlier_etag)
        earlier = member.earlier_etag if is_upgraded else member.etag_before_sharing
        precondition.check(member.etag, earlier)
    else:
        precondition.check(member.etag)


@use_case
def _remove(work: Work, /, request: DavRequest) -> None:
    collection, member = _subject(work, request)
    format_ = _format(collection, member.component)
    is_unanswered = request.http.headers.get("Schedule-Reply", "T").strip().upper() == "F"
    remove = format_.remove_without_reply if is_unanswered else format_.remove
    remove(collection.part_of(work), collection, member)


@use_case
def _transfer(work: Work, /, request: DavRequest, address: DavPath) -> bool:
    """Returns whether the destination is new."""
    is_move, name = request.http.method == "MOVE", address.member
    origin, member = _subject(work, request)
    if origin.mailbox:
        raise Forbidden("A scheduling message is in your calendar already.")
    if is_move and not origin.is_writable:
        raise ReadOnly
    destination = _receiving(work, address)
    format_, work = _format(destination, member.component), destination.part_of(work)
    replaced = destination.find(work, name)
    if replaced and request.http.headers.get("Overwrite", "T").upper() == "F":
        raise PreconditionFailed("Something is stored at the destination already.")
    if not (is_move and destination.name == origin.name):
        _check_uid_is_free(work, request, destination, member.uid, apart_from=name)
    if replaced:
        _format(destination, replaced.component).remove(work, destination, replaced)
    if is_move:
        format_.move(work, member, destination, name)
    else:
        _stored_with_files(work, format_, destination, name, upload_of(member.data), None)
    return replaced is None


def _stored_with_files(
    work: Work,
    format_: ResourceFormat,
    place: Collection,
    name: str,
    upload: PutBody,
    current: Resource | None,
) -> bool:
    """Returns whether the item holds it all. What it has no room for becomes its files."""
    entries, parts = set_apart(work, upload.uid, upload.entries)
    format_.store(work, place, name, replace(upload, entries=entries), current)
    member = place.find(work, name) if parts else None
    if member and (problems := keep_parts(work, parts, member.entities[0])):
        raise DavError(507, problems[0], f"{DAV}quota-not-exceeded")
    return not parts


def _answer(*, was_created: bool) -> HttpResponse:
    return HttpResponse(status=201 if was_created else 204, content_type="text/plain")


def _subject(work: Work, request: DavRequest) -> tuple[Collection, Resource]:
    collection = request.collection(work)
    member = request.member(collection, work)
    _check_precondition(request, member)
    request.precondition.check_schedule_tag(collection, member)
    return collection, member


def _receiving(work: Work, address: DavPath) -> Collection:
    collection = collection_named(work, address.collection)
    if collection is None:
        raise DavError(409, "There is no such calendar.")
    if collection.mailbox:
        raise ReadOnly("Only the server puts messages here. To invite, store the event.")
    if not is_name(address.member):
        raise Forbidden(NAME_RULE)
    return collection


def _format(collection: Collection, component: str) -> ResourceFormat:
    """The format that may write this component here."""
    if collection.is_read_only:
        raise ReadOnly
    if not collection.is_writable:
        raise ReadOnly("You can view this shared space, but not change it.")
    format_ = collection.format_for(component)
    if format_ is None:
        message = f"This calendar takes only {' and '.join(collection.components)}."
        raise Forbidden(message, f"{CALDAV}supported-calendar-component")
    return format_


def _check_uid_is_free(
    work: Work, request: DavRequest, collection: Collection, uid: str, apart_from: str = ""
) -> None:
    for format_ in collection.formats:
        name = format_.name_of_uid(work, collection, uid)
        if name and name != apart_from:
            holder = DavPath(Level.MEMBER, collection.name, name).href(request.user)
            raise _uid_conflict("Another item in this calendar has this UID.", holder)


def _uid_conflict(message: str, href: str) -> DavError:
    return DavError(409, message, f"{CALDAV}no-uid-conflict", href)


def upload_of(data: bytes, content_type: str = "text/calendar") -> PutBody:
    """The content decides, since scripts often send iCalendar under another type."""
    if content_type != "text/calendar" and not is_icalendar(data):
        raise Forbidden("Only iCalendar can be stored.", f"{CALDAV}supported-calendar-data")
    try:
        file = read_file(data, UTF_8)
    except InvalidInput as refusal:
        raise InvalidData(refusal.message) from None
    entries = file.entries
    if file.is_cut_off or any(entry.is_cut_off for entry in entries):
        raise InvalidData("The data stops before END:VCALENDAR.")
    if any(entry.is_too_long for entry in entries):
        raise TooLarge(f"A component can have {MAX_ENTRY_LINES:,} lines.")
    if len(file.calendars) > 1 or len({entry.name for entry in entries}) != 1:
        raise _not_one_object("Send one VCALENDAR, with one kind of component.")
    # Some versions of DAVx5 give a to-do's overrides no UID.
    uids = set(map(_uid, entries)) - {""}
    if len(uids) != 1:
        raise _not_one_object("The components need a UID, and all the same one.")
    return PutBody(data, entries[0].name, uids.pop(), file.calendars[0], entries)


def _uid(entry: RawComponent) -> str:
    return next((line.text.strip() for line in entry.every("UID")), "")


def _not_one_object(message: str) -> Forbidden:
    return Forbidden(message, f"{CALDAV}valid-calendar-object-resource")
