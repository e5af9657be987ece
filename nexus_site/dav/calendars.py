"""MKCALENDAR, extended MKCOL (RFC 5689), PROPPATCH, and DELETE of a collection."""

from collections.abc import Sequence
from contextlib import suppress
from xml.etree.ElementTree import Element

from django.http import HttpResponse

from nexus_site.core.actor import Role
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.dav import built_in, markup
from nexus_site.dav.addresses import DavPath, Level
from nexus_site.dav.collections import (
    COMPONENTS,
    Description,
    collection_named,
    creating_source,
)
from nexus_site.dav.descriptions import (
    Instruction,
    PropertiesRefused,
    described,
    instructions_in,
    propstats,
    protected,
)
from nexus_site.dav.errors import CALDAV, DAV, BadRequest, DavError, Forbidden, ReadOnly
from nexus_site.dav.mailboxes import INBOX
from nexus_site.dav.names import NAME_RULE, is_name
from nexus_site.dav.properties import COMPONENT_SET, DEFAULT_CALENDAR, RESOURCE_TYPE
from nexus_site.dav.request import DavRequest
from nexus_site.dav.scheduling import scheduling
from nexus_site.dav.sync import current_token
from nexus_site.lib.errors import InvalidInput, NotAllowed, NotFound, Refusal


def make(request: DavRequest) -> HttpResponse:
    is_mkcol, name = request.http.method == "MKCOL", request.address.collection
    root_tag = f"{DAV}mkcol" if is_mkcol else f"{CALDAV}mkcalendar"
    if request.address.level is not Level.COLLECTION:
        message = "A calendar goes directly in your calendar home."
        raise Forbidden(message, f"{CALDAV}calendar-collection-location-ok")
    if collection_named(request.viewer, name):
        raise DavError(405, "This calendar exists already.", f"{DAV}resource-must-be-null")
    if not is_name(name):
        raise Forbidden(NAME_RULE)
    instructions = instructions_in(request.xml(root_tag))
    given = {each.property.tag: each.property for each in instructions}
    if is_mkcol and not _is_calendar(given.get(RESOURCE_TYPE)):
        raise Forbidden("Only calendars can be made here.", f"{DAV}valid-resourcetype")
    others = [i for i in instructions if i.property.tag not in (RESOURCE_TYPE, COMPONENT_SET)]
    try:
        components = _components(given.get(COMPONENT_SET))
        description = described(Description(name), others, name)
    except PropertiesRefused as refused:
        return markup.document(
            403, f"{root_tag}-response", [propstats(instructions, refused.reasons)]
        )
    creating_source().create(request.viewer, name, components, description)
    return HttpResponse(status=201, content_type="text/plain")


def proppatch(request: DavRequest) -> HttpResponse:
    instructions = instructions_in(request.xml(f"{DAV}propertyupdate"))
    if not instructions:
        raise BadRequest("Name a property to set or remove.")
    if request.address.level is Level.MEMBER:
        request.member(request.collection())
    href = request.href
    names = [each.property.tag for each in instructions]
    reasons: dict[str, Refusal] = {}
    try:
        match request.address.level:
            case Level.COLLECTION if names == [DEFAULT_CALENDAR] and _is_inbox(request):
                _choose_default(request, instructions[0].property)
            case Level.COLLECTION:
                _describe(request.viewer, request, instructions)
            case Level.HOME:
                _describe_home(request.viewer, request, instructions)
            case _:
                raise protected()
    except PropertiesRefused as refused:
        reasons.update(refused.reasons)
    except NotAllowed as refusal:
        reasons.update(dict.fromkeys(names, ReadOnly(refusal.message)))
    except (Forbidden, InvalidInput) as refusal:
        reasons.update(dict.fromkeys(names, refusal))
    return markup.multistatus([markup.response(href, propstats(instructions, reasons))])


def _is_inbox(request: DavRequest) -> bool:
    return request.collection().mailbox == INBOX


def _choose_default(request: DavRequest, chosen: Element) -> None:
    href = chosen.findtext(f"{DAV}href", "").strip()
    with suppress(NotFound):
        address = DavPath.of_href(request.user, href, request.href)
        collection = collection_named(request.viewer, address.collection)
        is_one = collection and address.level is Level.COLLECTION
        if is_one and collection and scheduling().choose_default(request.viewer, collection.id):
            return
    message = "Invitations need a calendar of your own that is neither shared nor published."
    raise Forbidden(message, f"{CALDAV}valid-schedule-default-calendar-URL")


def delete(request: DavRequest) -> HttpResponse:
    _delete(request.viewer, request)
    return HttpResponse(status=204, content_type="text/plain")


@use_case
def _delete(work: Work, /, request: DavRequest) -> None:
    collection = request.collection(work)
    if not collection.source.can_delete(collection):
        raise Forbidden("This calendar cannot be deleted.", f"{DAV}need-privileges")
    if collection.role is not Role.OWNER:
        raise ReadOnly("Only an owner can delete a shared calendar. Hide it in this app instead.")
    here = collection.part_of(work)
    request.precondition.check(f'"{current_token(here, collection)}"')
    for format_ in collection.formats:
        if format_.component not in collection.source.deletes:
            names = [member.name for member in format_.every(here.committed, collection)]
            for member in format_.find_many(here, collection, names).values():
                format_.remove(here, collection, member)
    collection.source.delete(work, collection)


@use_case
def _describe(work: Work, /, request: DavRequest, instructions: Sequence[Instruction]) -> None:
    collection = request.collection(work)
    current = collection.source.description_of(work, collection)
    description = described(current, instructions, collection.name)
    if description != current:
        collection.source.describe(work, collection, description)


@use_case
def _describe_home(work: Work, /, request: DavRequest, instructions: Sequence[Instruction]) -> None:
    current = built_in.home_description(request.user, work)
    built_in.keep(work, built_in.HOME_ID, described(current, instructions, request.user.name))


def _is_calendar(resource_type: Element | None) -> bool:
    return resource_type is not None and resource_type.find(f"{CALDAV}calendar") is not None


def _components(component_set: Element | None) -> tuple[str, ...]:
    """Others, such as VFREEBUSY, are left out, so long as one of ours is asked for."""
    if component_set is None or len(component_set) == 0:
        return COMPONENTS
    asked = {each.get("name", "").upper() for each in component_set}
    if components := tuple(name for name in COMPONENTS if name in asked):
        return components
    message = f"A calendar can hold {', '.join(COMPONENTS)}."
    raise PropertiesRefused(
        {COMPONENT_SET: Forbidden(message, f"{CALDAV}supported-calendar-component")}
    )
