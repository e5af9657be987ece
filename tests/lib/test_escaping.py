from html import unescape

import pytest
from django.utils.html import strip_tags

from nexus_site.lib.markdown import render_markdown
from nexus_site.lib.markdown.escaping import escaped, link_to, literal

TEXTS = [
    "2*3*4 and _this_ or __that__ in snake_case",
    r"`a` ~~b~~ ==c== \\server\_share",
    "[[Plan]] [a](b) ![a](/files/a/content) <b>",
    "# 1 &amp; &#35;",
    "https://example.org/_a_/b_c",
]


def shown(markdown):
    return unescape(strip_tags(render_markdown(markdown)))


@pytest.mark.parametrize("text", TEXTS)
def test_text_shows_as_it_was_typed(text):
    assert shown(escaped(text)) == text


@pytest.mark.parametrize("text", TEXTS)
def test_a_label_shows_as_it_was_typed(text):
    assert shown(link_to("https://example.org/a (1)", literal(text))) == text


def test_lists_and_addresses_are_left_alone():
    text = "* One\n  * https://example.org/_a_?b=1&c=2"

    assert escaped(text) == text
