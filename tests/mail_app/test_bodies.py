import re
from html import unescape

import pytest

from mail_app.reading.blocks import DiffBlock, blocks_of, lines_of, own_words
from mail_app.reading.bodies import MAX_LINES_SHOWN, render_body
from mail_app.reading.review_comments import MAX_REMARKS_OF_A_REPLY, ReplyText, comments_by_line

PATCH = """Close the valve first.

---
 pump.c | 5 ++++-

diff --git a/pump.c b/pump.c
index 1111111..2222222 100644
--- a/pump.c
+++ b/pump.c
@@ -10,3 +10,5 @@ int stop(void)
 \tdrain();
-\treturn 1;
+\tif (open) {
+\t\tclose("<valve>");
+\t}

@@ -40 +42,4 @@ int start(void)
 \tprime();
+\tif (dry) {
+\t\tfill();
+\t}
-- \n2.39.5
"""


def diff_of(text):
    return next(each for each in blocks_of(lines_of(text)) if isinstance(each, DiffBlock))


def placed(*replies):
    lines = diff_of(PATCH).lines
    comments = comments_by_line(lines, replies)
    return [(it.new_number, said.text) for it in lines for said in comments.get(it.position, ())]


def test_a_diff_has_its_line_numbers_and_ends_before_the_signature():
    diff = diff_of(PATCH)

    assert (diff.path, diff.count("add"), diff.count("remove")) == ("pump.c", 6, 1)
    assert [(it.old_number, it.new_number) for it in diff.lines[1:4]] == [
        (10, 10),
        (11, None),
        (None, 11),
    ]
    assert list(blocks_of(lines_of(PATCH)))[-1] == ("signature", ["2.39.5"])


def test_a_hunk_that_was_cut_short_keeps_what_follows_as_text():
    cut = PATCH.partition("+\t\tclose")[0] + "and so on. Thoughts?\n"

    assert own_words(cut).endswith("and so on. Thoughts?")


def test_colouring_changes_no_character_of_the_code():
    html = render_body(PATCH)
    shown = [unescape(re.sub("<[^>]+>", "", it)) for it in re.findall("<code>(.*?)</code>", html)]

    assert shown == [line.text or " " for line in diff_of(PATCH).lines]
    assert '<span class="code-keyword">if</span>' in html


def test_a_remark_goes_under_the_brace_that_it_quotes_and_not_its_twin():
    text = "Ada wrote:\n> +        fill();\n> +    }\n\nNo braces here.\n\n-- \nBo\n"

    assert placed(ReplyText("Bo", "#1", text)) == [(45, "No braces here.")]


def test_an_answer_to_a_remark_joins_it_and_omissions_are_no_remarks():
    first = "> +\tif (open) {\n\nWhy?\n\n> +\t}\n[...]\n> +\tif (dry) {\nGood.\n"
    second = "> > +\tif (open) {\n>\n> Why?\n\nIt leaks.\n"

    assert placed(ReplyText("Bo", "#1", first), ReplyText("Ada", "#2", second, 2)) == [
        (11, "Why?"),
        (11, "It leaks."),
        (43, "Good."),
    ]


def test_a_remark_on_the_description_stays_out_of_the_diff():
    assert placed(ReplyText("Bo", "#1", "> Close the valve first.\n\nAgreed.\n")) == []


def test_one_reply_cannot_fill_a_patch_with_remarks():
    flood = ReplyText("Bo", "#1", "> +\t}\nNo.\n" * 5000)

    assert len(placed(flood)) == MAX_REMARKS_OF_A_REPLY


def test_a_long_quote_is_folded_but_for_its_end():
    html = render_body("".join(f"> line {n}\n" for n in range(20)) + "\nYes.")
    folded, _, shown = html.partition("</details>")

    assert "16 more quoted lines" in folded
    assert "line 15" in folded
    assert "line 16" in shown


@pytest.mark.parametrize("place", ["{}", "> {}", "--- a/{0}\n+++ b/{0}\n@@ -1 +1 @@ {0}\n+{0}"])
def test_markup_in_mail_stays_text(place):
    html = render_body(
        place.format('<img src=x> javascript:x https://a.example/"onclick="x \u202e')
    )

    assert "<img" not in html
    assert "\u202e" not in html
    assert set(re.findall('<a href="([^"]*)"', html)) <= {"https://a.example/"}
    assert '"onclick' not in html


def test_a_huge_message_says_how_much_is_left_out():
    assert "7 more lines in the original" in render_body("x\n" * (MAX_LINES_SHOWN + 7))
