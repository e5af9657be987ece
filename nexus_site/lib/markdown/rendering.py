"""Converts Markdown within a time limit, and sanitises the result."""

import threading

import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown import Markdown

from nexus_site.lib.markdown.addresses import BareAddresses
from nexus_site.lib.markdown.fences import Fences, NestedFences
from nexus_site.lib.markdown.images import OwnImages
from nexus_site.lib.markdown.links import DoubleBrackets
from nexus_site.lib.markdown.lists import EverydayLists
from nexus_site.lib.markdown.time_limit import start_time_limit, time_limited

# Some texts, such as thousands of unclosed links, take time that grows with their square.
MAX_CPU_SECONDS = 1.5

_EXTENSIONS = {
    "nl2br": {},
    "sane_lists": {},
    # The default writes a style attribute, which the Content-Security-Policy forbids.
    "tables": {"use_align_attribute": True},
    "pymdownx.magiclink": {},
    "pymdownx.mark": {},
    "pymdownx.saneheaders": {},
    "pymdownx.tasklist": {},
    "pymdownx.tilde": {"subscript": False},
}
_cleaner = nh3.Cleaner(
    tags={
        *("h1", "h2", "h3", "h4", "h5", "h6", "p", "br", "hr", "blockquote", "pre", "code"),
        *("ul", "ol", "li", "input", "a", "strong", "em", "del", "mark", "cite", "img"),
        *("table", "thead", "tbody", "tr", "th", "td"),
    },
    attributes={
        "a": {"href", "title"},
        "img": {"src", "alt", "title"},
        "ol": {"start"},
        "input": {"checked"},
        "th": {"align"},
        "td": {"align"},
    },
    allowed_classes={"ul": {"task-list"}, "li": {"task-list-item"}, "cite": {"link"}},
    set_tag_attribute_values={
        "input": {"type": "checkbox", "disabled": "", "aria-label": "Done"},
        "img": {"loading": "lazy"},
        # They scroll sideways, which a keyboard can do only once they have the focus.
        "pre": {"tabindex": "0"},
        "table": {"tabindex": "0"},
    },
    url_schemes={"http", "https", "mailto", "tel"},
)
_thread = threading.local()


def render_markdown(text: str) -> SafeString:
    """Text that is too tangled to convert is shown as it was typed."""
    if not hasattr(_thread, "converter"):
        _thread.converter = _new_converter()
    start_time_limit(MAX_CPU_SECONDS)
    try:
        return SafeString(_cleaner.clean(_thread.converter.reset().convert(text)))
    except (RecursionError, TimeoutError):
        # It was stopped half way, so it cannot be used again.
        del _thread.converter
        return format_html('<pre tabindex="0">{}</pre>', text)


def _new_converter() -> Markdown:
    converter = Markdown(extensions=list(_EXTENSIONS), extension_configs=_EXTENSIONS)
    # HTML is shown as typed. So are images, other than the reader's own files.
    converter.preprocessors.deregister("html_block")
    for name in ("html", "image_link", "image_reference", "short_image_ref"):
        converter.inlinePatterns.deregister(name)
    converter.inlinePatterns.register(OwnImages(converter), "own_images", 150)
    converter.preprocessors.register(Fences(converter), "fences", 25)
    converter.preprocessors.register(NestedFences(converter), "nested_fences", 22)
    converter.preprocessors.register(EverydayLists(converter), "everyday_lists", 20)
    # After code, at 190, and escapes, at 180; before the links of Markdown itself.
    converter.inlinePatterns.register(DoubleBrackets(converter), "double_brackets", 175)
    converter.inlinePatterns.register(BareAddresses(converter), "magic-link", 85)
    for pattern in converter.inlinePatterns:
        vars(pattern)["handleMatch"] = time_limited(pattern.handleMatch)
    for processor in converter.parser.blockprocessors:
        vars(processor)["run"] = time_limited(processor.run)
    return converter
