"""Reads a request's XML within limits, and writes answers as text, which is quicker than a tree."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from http import HTTPStatus
from io import BytesIO
from itertools import chain
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.sax.saxutils import quoteattr

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser
from django.http import HttpResponse

from nexus_site.dav.errors import CALDAV, DAV, BadRequest
from nexus_site.lib.errors import TooLarge

APPLE = "{http://apple.com/ns/ical/}"
CALENDARSERVER = "{http://calendarserver.org/ns/}"

MAX_XML_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 20
MAX_ELEMENTS = 50_000
MAX_NAMESPACE_LENGTH = 200

_PREFIXES = {DAV: "D", CALDAV: "C", APPLE: "A", CALENDARSERVER: "CS"}
_DECLARATIONS = "".join(f' xmlns:{prefix}="{name[1:-1]}"' for name, prefix in _PREFIXES.items())
_ALWAYS_DECLARED = {"{http://www.w3.org/XML/1998/namespace}": "xml"}
_ILLEGAL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _BoundedBuilder(TreeBuilder):
    _depth = _elements = 0

    def start_ns(self, prefix: str, namespace: str) -> None:
        # Each name in a namespace gets a copy of it.
        if len(namespace) > MAX_NAMESPACE_LENGTH:
            raise BadRequest(f"A namespace can have {MAX_NAMESPACE_LENGTH} characters.")

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        self._elements += 1
        if self._depth > MAX_DEPTH:
            raise BadRequest(f"The XML is nested over {MAX_DEPTH} deep.")
        if self._elements > MAX_ELEMENTS:
            raise TooLarge(f"The XML has over {MAX_ELEMENTS:,} elements.")
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)


def parse(data: bytes) -> Element:
    parser = DefusedXMLParser(target=_BoundedBuilder(), forbid_dtd=True)
    try:
        parser.feed(data.lstrip())
        root: Element = parser.close()
    except DefusedXmlException:
        raise BadRequest("The XML must not have a DOCTYPE.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise BadRequest(f"The body is not well-formed XML: {error}.") from None
    return root


def text(value: str) -> str:
    """A parser would turn a bare CR LF into LF, and give up at a character that XML lacks."""
    escaped = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _ILLEGAL.sub("\ufffd", escaped.replace("\r", "&#13;"))


def is_writable(value: str) -> bool:
    return not _ILLEGAL.search(value)


def element(tag: str, content: str = "", **attributes: str) -> str:
    """`content` is XML already."""
    name, opening = _spelled(tag)
    for attribute, value in attributes.items():
        opening += f" {attribute}={quoteattr(value)}"
    return f"<{opening}>{content}</{name}>" if content else f"<{opening}/>"


def href(address: str) -> str:
    return element(f"{DAV}href", text(address))


@cache
def status(code: int) -> str:
    return element(f"{DAV}status", f"HTTP/1.1 {code} {HTTPStatus(code).phrase}")


def error(condition: str) -> str:
    return element(f"{DAV}error", element(condition)) if condition else ""


def propstat(code: int, properties: Iterable[str], remarks: str = "") -> str:
    content = "".join(properties)
    prop = f"<D:prop>{content}</D:prop>" if content else "<D:prop/>"
    return f"<D:propstat>{prop}{status(code)}{remarks}</D:propstat>"


def response(address: str, content: str) -> str:
    return f"<D:response><D:href>{text(address)}</D:href>{content}</D:response>"


def document(code: int, tag: str, parts: Iterable[str]) -> HttpResponse:
    """The parts are taken one at a time, so that a long listing is in memory only once."""
    name, _ = _spelled(tag)
    body = BytesIO()
    body.write(f'<?xml version="1.0" encoding="utf-8"?>\n<{name}{_DECLARATIONS}>'.encode())
    body.writelines(map(str.encode, chain(parts, [f"</{name}>"])))
    return HttpResponse(body.getvalue(), "application/xml; charset=utf-8", code)


def multistatus(parts: Iterable[str]) -> HttpResponse:
    return document(207, f"{DAV}multistatus", parts)


@lru_cache(maxsize=512)
def _spelled(tag: str) -> tuple[str, str]:
    """An element's name, and the same with the declaration that it needs."""
    namespace, brace, name = tag.rpartition("}")
    if prefix := (_PREFIXES | _ALWAYS_DECLARED).get(namespace + brace):
        return f"{prefix}:{name}", f"{prefix}:{name}"
    return name, f"{name} xmlns={quoteattr(namespace[1:])}"
