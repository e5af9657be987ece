"""What the environment does ahead of time changes nothing that a template prints."""

import pytest
from django.utils.safestring import SafeString
from jinja2 import DictLoader, UndefinedError
from markupsafe import Markup, escape

from nexus_site.jinja import environment
from nexus_site.web.rendering import icon


def render(source, partial="", **context):
    jinja = environment(loader=DictLoader({"page.html": source, "partial.html": partial}))
    return jinja.get_template("page.html").render(context)


@pytest.mark.parametrize(
    "value", ["plain", *"&<>'\"", "a\n<b>", 7, None, ["<"], Markup("<b>"), SafeString("<b>")]
)
def test_a_value_is_printed_as_markupsafe_would(value):
    assert render("{{ value }}", value=value) == escape(value)
    assert render('{% include "partial.html" %}', "{{ value }}", value=value) == escape(value)


def test_a_missing_name_is_still_an_error():
    with pytest.raises(UndefinedError):
        render('{% include "partial.html" %}', "{{ missing }}")


def test_a_partial_sees_local_names_and_keeps_its_own():
    page = '{% for x in "ab" %}{% include "partial.html" %}{{ x }}{{ y }}{% endfor %}'
    assert render(page, '{{ x }}{% set x = "-" %}{% set y = y + 1 %}{{ y }}', y=1) == "a2a1b2b1"


def test_a_partial_may_include_itself():
    partial = '{{ n }}{% if n %}{% set n = n - 1 %}{% include "partial.html" %}{% endif %}'
    assert render('{% include "partial.html" %}', partial, n=3) == "3210"


def test_a_function_that_reads_the_context_sees_a_partials_local_names(rf):
    page = '{% with request=other %}{% include "partial.html" %}{% endwith %}'
    assert render(page, "{{ querystring(b=2) }}", other=rf.get("/?a=1")) == "?a=1&amp;b=2"


def test_an_icon_is_the_same_whether_or_not_its_name_is_constant():
    assert render('{{ icon("bell") }}') == render("{{ icon(name) }}", name="bell") == icon("bell")
