"""With no build step, these are what catches a broken reference."""

import gzip
import re
from functools import cache
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.templatetags.static import static
from jinja2 import UndefinedError
from pygments.lexers import JavascriptLexer
from pygments.token import Comment, Error, Text

from nexus_site.web.rendering import SPRITE, render_html

PROJECT = Path(__file__).resolve().parents[2]
STATIC = PROJECT / "static"
TEMPLATES = {path: path.read_text() for path in (PROJECT / "templates").rglob("*.html")}


def found_in_templates(pattern):
    return {match for text in TEMPLATES.values() for match in re.findall(pattern, text)}


def imported_by(script):
    """The script and all that it imports."""
    names = re.findall(r'^import .*?"(\.[^"]+)";', script.read_text(), re.MULTILINE)
    return {script}.union(*(imported_by((script.parent / name).resolve()) for name in names))


def test_every_icon_that_a_template_names_is_in_the_sprite():
    named = found_in_templates(r'(?:icon\(\s*"|icon_name="|sprite }}#)([a-z][\w-]*)"')
    assert "bell-ring" in named
    assert named <= set(re.findall(r'<symbol id="(.+?)"', (STATIC / SPRITE).read_text()))


def test_no_template_has_a_line_over_120_characters():
    widths = {path: max(map(len, text.splitlines())) for path, text in TEMPLATES.items()}
    assert [path.name for path, width in widths.items() if width > 120] == []


def test_a_name_that_is_not_defined_is_an_error():
    with pytest.raises(UndefinedError):
        render_html("shared/quick_times.html", {})


def test_every_stylesheet_is_loaded_and_none_twice():
    """By the index, or by the sheet of an optional app, which its templates link to."""

    def loaded_by(sheet):
        names = re.findall(r'@import url\("(.+?)"', sheet.read_text())
        return [sheet, *(each for name in names for each in loaded_by(sheet.parent / name))]

    linked = {it for text in TEMPLATES.values() for it in re.findall(r"css/[\w/-]+\.css", text)}
    loaded = {name: loaded_by(STATIC / name) for name in linked}

    assert {it for sheets in loaded.values() for it in sheets} == set(STATIC.glob("css/**/*.css"))
    for name, sheets in loaded.items():
        # A sheet that orders the layers is the only one on its page.
        stands_alone = "@layer base," in sheets[0].read_text()
        together = sheets if stands_alone else sheets + loaded["css/index.css"]
        assert len(together) == len(set(together)), name


def test_no_template_has_what_the_content_security_policy_blocks():
    blocked = re.compile(r"\s(style|on[a-z]+)=\"|hx-on|<style|<script(?![^>]*(src=|/json))")
    # An e-mail is no page of the site, and mail programs take only inline styles.
    pages = {path: text for path, text in TEMPLATES.items() if path.name != "mail.html"}
    assert [path.name for path, text in pages.items() if blocked.search(text)] == []


def test_no_behaviour_takes_a_page_past_80_kb_of_script_as_sent(client):
    """tests/browser/test_speed.py weighs whole pages, which have several."""

    @cache
    def size_sent(path):
        name = next((name for name, found in shell.items() if found == path), None)
        url = static(name or path.relative_to(STATIC).as_posix())
        return len(client.get(url, headers={"Accept-Encoding": "gzip"}).content)

    names = found_in_templates(r"<script src=\"{{ static\('(.+?)'")
    shell = {name: Path(finders.find(name)) for name in names}
    always = set().union(*map(imported_by, shell.values()))
    for behaviour in found_in_templates(r'data-behaviour="([\w-]+)"'):
        scripts = always | imported_by(STATIC / f"js/behaviours/{behaviour}.js")
        assert sum(map(size_sent, scripts)) < 80_000, behaviour


@pytest.mark.parametrize("name", ["django_htmx/htmx-2.min.js", "css/index.css", SPRITE])
def test_text_is_compressed_for_a_browser_that_takes_it(client, name):
    packed = client.get(static(name), headers={"Accept-Encoding": "gzip, br"})
    plain = client.get(static(name))

    assert (
        gzip.decompress(packed.content) == plain.getvalue() == Path(finders.find(name)).read_bytes()
    )
    assert (packed["Content-Encoding"], plain.get("Content-Encoding")) == ("gzip", None)
    assert int(packed["Content-Length"]) == len(packed.content)
    for header in ("Content-Type", "Cache-Control", "Vary"):
        assert packed[header] == plain[header]
    assert packed["Vary"] == "Accept-Encoding"


def test_our_scripts_are_sent_without_comments_but_with_every_line_of_code_in_its_place(client):
    for path in (STATIC / "js").rglob("*.js"):
        url = static(path.relative_to(STATIC).as_posix())
        sent = gzip.decompress(client.get(url, headers={"Accept-Encoding": "gzip"}).content)
        lines = [line.strip() for line in path.read_text().splitlines()]
        code = ["" if re.match(r"//|/\*\*|\*[ /]|\*$", line) else line for line in lines]
        assert sent.decode().splitlines() == code, path.name
        assert tokens_of(sent.decode()) == tokens_of(path.read_text()), path.name


def tokens_of(script):
    """As a lexer of JavaScript reads them, so that a string which spans lines is seen as one."""
    tokens = list(JavascriptLexer().get_tokens(script))
    assert Error not in dict(tokens)
    return [(kind, text) for kind, text in tokens if kind not in Comment and kind not in Text]


@pytest.mark.parametrize(
    "script", ["a(`${b ? `c\n  d` : e}`);", "a('`', `\n//b`);", "/* a\n// b */\nc(); /* d */"]
)
def test_the_lexer_notices_what_losing_comments_would_change(script):
    assert tokens_of(re.sub("(?m)^ *(//.*)?", "", script)) != tokens_of(script)


def test_a_picture_and_a_part_of_a_file_are_sent_as_they_are(client):
    takes_gzip = {"Accept-Encoding": "gzip"}
    picture = client.get(static("icons/192.png"), headers=takes_gzip)
    part = client.get(static("js/app.js"), headers=takes_gzip | {"Range": "bytes=0-1"})

    assert picture.getvalue().startswith(b"\x89PNG")
    assert part.getvalue() == b"//"


def test_no_rule_makes_every_change_restyle_the_whole_page():
    """After `:has(…) *`, Chromium restyles all that is below any element with a `:has` rule."""
    universal = re.compile(r":has\([^{,]*\) (> )?(:is\()?(\*|:not\()")
    assert [path.name for path in STATIC.rglob("*.css") if universal.search(path.read_text())] == []


def test_what_webkit_knows_only_with_its_prefix_is_given_both_ways():
    """By MDN's compatibility data, for Safari 17 and later on a Mac or on iOS."""
    names = "user-select|text-size-adjust|backdrop-filter|box-decoration-break|initial-letter"
    for path in (STATIC / "css").rglob("*.css"):
        for rule in re.split("[{}]", path.read_text()):
            for declaration in re.findall(rf"(?<![\w-])(?:{names}): [^;]+", rule):
                assert f"-webkit-{declaration}" in rule, path.name
