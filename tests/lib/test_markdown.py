import pytest
from bs4 import BeautifulSoup

from nexus_site.lib.markdown import fences, render_markdown, rendering
from nexus_site.lib.markdown.code_blocks import code_blocks


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**bold** ==marked== ~~gone~~", "<strong>bold</strong> <mark>marked</mark> <del>gone"),
        ("one\ntwo", "one<br>"),
        ("- [x] done", 'type="checkbox"'),
        ("| a |\n|--:|\n| 1 |", '<td align="right">1</td>'),
        ("```\n<b>\n```", "<code>&lt;b&gt;"),
        ("https://example.org", '<a href="https://example.org" rel="noopener noreferrer">'),
        ("```\nwide\n```", '<pre tabindex="0">'),
        ("| wide |\n|-|", '<table tabindex="0">'),
        ("#tag", "<p>#tag</p>"),
        ("Shopping:\n- milk\n- eggs", "<li>milk</li>"),
        ("- outer\n  - inner", "outer<ul>\n<li>inner</li>"),
        ("It opened in\n1999. Then it closed.", "<br>\n1999. Then"),
        ("```\nlist:\n  - kept\n```", "list:\n  - kept"),
    ],
)
def test_markdown_becomes_html(text, html):
    assert html in render_markdown(text)


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        '<div hx-get="/logout/" hx-trigger="load">x</div>',
    ],
)
def test_html_is_shown_as_typed(text):
    escaped = text.replace("<", "&lt;").replace(">", "&gt;")

    assert render_markdown(text).strip() == f"<p>{escaped}</p>"


@pytest.mark.parametrize("target", ["javascript:alert(1)", "JaVaScRiPt:x", "data:text/html,x"])
def test_a_link_cannot_run_script(target):
    assert "href" not in render_markdown(f"[x]({target})")


@pytest.mark.parametrize(
    "text",
    [
        "1. Run\n   ```sh\n   <b>\n\n   - [[x]]\n   ```\n2. Next",
        "1. Run\n\n   ```\n   <b>\n\n   - [[x]]\n   ```\n\n2. Next",
        "- Run\n\t~~~\n\t<b>\n\n\t- [[x]]\n\t~~~\n- Next",
        "- Top\n  - Run\n    ```\n    <b>\n\n    - [[x]]\n    ```\n  - Next",
        "- ```\n  <b>\n\n  - [[x]]\n  ```\n- Next",
        "> - Run\n>   ```\n>   <b>\n>\n>   - [[x]]\n>   ```\n> - Next",
    ],
)
def test_fenced_code_in_a_list_is_a_block_of_its_item(text):
    page = BeautifulSoup(render_markdown(text), "html.parser")

    code = page.select_one("li pre")
    assert code.text == "<b>\n\n- [[x]]\n"
    assert code.find_parent("li").find_next_sibling("li").text.strip() == "Next"


def test_a_fence_inside_indented_code_stays_as_typed():
    assert "<code>```\nx\n```" in render_markdown("Text\n\n    ```\n    x\n    ```")


def test_an_image_loads_nothing():
    assert "<img" not in render_markdown("![x](https://example.org/pixel.png)")


def test_text_nested_too_deeply_is_still_shown():
    assert "deep" in render_markdown("- " * 3000 + "deep")
    assert "<strong>" in render_markdown("**next**")


def test_text_that_takes_too_long_is_shown_as_typed(monkeypatch):
    monkeypatch.setattr(rendering, "MAX_CPU_SECONDS", -1)

    assert render_markdown("**<b>**") == '<pre tabindex="0">**&lt;b&gt;**</pre>'


def test_the_time_limit_stops_the_search_for_nested_fences(monkeypatch):
    searches = []
    monkeypatch.setattr(fences, "code_blocks", lambda *args: searches.append(code_blocks(*args)))
    monkeypatch.setattr(rendering, "MAX_CPU_SECONDS", -1)

    assert render_markdown("- ```\n  x") == '<pre tabindex="0">- ```\n  x</pre>'
    assert searches == []


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("Before\n```py\n# a\n\n  b\n```  \nAfter", ["# a\n\n  b\n"]),
        ("````\n```\na\n```\n````\n~~~\n~~~", ["```\na\n```\n", ""]),
        ('```js title="a b"\na\n```', ["a\n"]),
        ("~~~~~~\nText\n```\na\n```", ["a\n"]),
        ("```a\n\n" * 3, []),
    ],
)
def test_a_fence_opens_a_block_only_if_its_like_closes_it(text, blocks):
    page = BeautifulSoup(render_markdown(text), "html.parser")

    assert [code.text for code in page.select("pre code")] == blocks


@pytest.mark.parametrize(
    ("before", "address", "after"),
    [
        ("见", "https://example.com/a", "\u3002然后"),
        ("网址\uff1a", "https://example.com", "\uff0c好"),
        ("\uff08", "https://example.com/路径", "\uff09"),
        ("“", "https://example.com/a?b=1", "”"),
        ("«", "www.example.com", "»"),
        ("see—", "https://example.com/a", "—and"),
        ("", "https://example.com/a", ".…"),
        ("", "https://example.com", "\u2019s page"),
        ("", "https://en.wikipedia.org/wiki/Michelson\u2013Morley_(test)", "\u060c"),
    ],
)
def test_the_punctuation_of_any_language_begins_and_ends_an_address(before, address, after):
    html = render_markdown(before + address + after)
    assert html.startswith(f"<p>{before}<a ")
    assert html.endswith(f">{address}</a>{after}</p>")


@pytest.mark.parametrize("letter", "aiksIKS")
def test_no_address_begins_inside_a_word(letter):
    assert "<a " not in render_markdown(f"{letter}www.example.com {letter}https://example.com")
