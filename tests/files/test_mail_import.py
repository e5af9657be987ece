from email.message import EmailMessage

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import escape, strip_tags

from nexus_site.lib.markdown import render_markdown
from nexus_site.lib.markdown.escaping import escaped
from nexus_site.lib.markdown.from_html import from_html
from tests.support.app import run_worker
from tests.support.files import pdf, picture

HEAD = "From: Bäckerei <shop@example.org>\nSubject: Grüße\nDate: 3 Mar 2026 09:30 +0000\n"
PLAIN = HEAD + "\nSchöne Brötchen\n"


def send(api, data, name="mail.eml", **answers):
    sent = {"file": SimpleUploadedFile(name, data), **answers}
    return api.client.post("/api/v1/users/me/imports", sent)


def imported(api, data, **options):
    response = send(api, data, **options)
    assert response.status_code == 202, response.text
    run_worker()
    return api.ok("GET", f"imports/{response.json()['id']}")


def items(api, path):
    return api.ok("GET", path)["items"]


def order():
    mail = EmailMessage()
    for name, value in (line.split(": ") for line in HEAD.splitlines()):
        mail[name] = value
    mail.set_content("See the HTML")
    mail.add_alternative('<p>Your <b>order</b></p><img src="cid:cake@x">', subtype="html")
    mail.get_payload()[1].add_related(picture(), "image", "png", cid="<cake@x>")
    mail.add_attachment(pdf("Total"), "application", "pdf", filename="Rechnung März.pdf")
    return mail


def test_a_mail_becomes_a_note_with_its_picture_and_attachment(api):
    job = imported(api, order().as_bytes())

    [note], files = items(api, "notes"), {file["title"]: file for file in items(api, "files")}
    assert (job["created"], job["problems"], note["title"]) == (3, [], "Grüße")
    assert note["body"].startswith("**From:** Bäckerei <shop@example.org>\n**Date:** 3 March 2026")
    assert note["body"].endswith(
        f"Your **order**\n\n![image.png](/files/{files['image.png']['id']}/content)"
    )
    bill = files["Rechnung März.pdf"]
    assert (bill["source"], bill["date"]) == ("EMAIL", "2026-03-03")
    assert [owner["id"] for owner in bill["attachedTo"]] == [note["id"]]
    assert api.client.get(f"/api/v1/users/me/files/{bill['id']}/content").getvalue() == pdf("Total")


def test_a_second_import_doubles_nothing_and_a_task_shares_the_files(api):
    imported(api, order().as_bytes())
    assert imported(api, order().as_bytes())["unchanged"] == 3

    imported(api, order().as_bytes(), becomes="task")

    [task] = items(api, "tasks")
    assert "Your **order**" in task["description"]
    assert [len(file["attachedTo"]) for file in items(api, "files")] == [2, 2]


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n").encode("cp1252"),
        f"From - Tue Mar 03 09:30:00 2026\n{PLAIN}".encode(),
        f"Content-Type: text/plain; charset=unheard-of\n{PLAIN}".encode(),
        f"Content-Type: text/plain; format=flowed\n{HEAD}\nSchöne \nBrötchen".encode(),
        f"Content-Type: text/html\n{HEAD}\n<style>p{{}}</style>Sch&ouml;ne Brötchen".encode(),
        f"Content-Type: text/plain; charset=cp850\n{HEAD}\n".encode() + b"Sch\x94ne Br\x94tchen",
    ],
)
def test_however_it_was_saved_it_reads_the_same(api, data):
    imported(api, data, name="saved.txt")

    [note] = items(api, "notes")
    assert note["title"] == "Grüße"
    assert note["body"].startswith("**From:** Bäckerei")
    assert note["body"].endswith("\n\nSchöne Brötchen")


def test_a_forwarded_message_and_a_long_text_are_attached(api):
    mail = EmailMessage()
    mail["Subject"] = "Fwd"
    mail.set_content("word word\n" * 25_000)
    mail.add_attachment(order())

    [problem] = imported(api, mail.as_bytes())["problems"]

    assert "was cut" in problem
    assert {file["title"] for file in items(api, "files")} == {"Grüße.eml", "Full text.md"}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.msg", b"\xd0\xcf\x11\xe0" + bytes(600), "Outlook"),
        ("a.eml", PLAIN.encode() + b"Content-Type: text/plain\n" * 501, "500 parts"),
    ],
    ids=["msg", "parts"],
)
def test_what_cannot_be_read_is_refused_by_name(api, name, data, cause):
    assert cause in send(api, data, name).json()["message"]


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4 _a_ `b` ~~c~~ ==d==",
        "[[Plan]] ![a](/files/a/content)",
        "# 1 &amp;",
        "Bye\n--",
        "a\n===",
    ],
)
def test_plain_text_is_shown_as_it_was_sent(text):
    assert strip_tags(render_markdown(escaped(text))).strip() == escape(text)


def test_html_keeps_its_words_links_and_data_but_loads_and_runs_nothing():
    html = """<title>T</title><table><tr><td>Total</td><td>9</td></tr><tr><td>
        <script>run()</script><img src="https://example.org/pixel.gif">
        <a href="javascript:run()">Here</a> <a href="https://example.org/a(1)">[Shop]</a>
        <table><tr><th>Item</th></tr><tr><td>a|b</td></tr></table></td></tr></table>"""

    assert from_html(html, str).split() == [
        *("Total", "9", "Here", r"[\[Shop\]](https://example.org/a%281%29)"),
        *[r"|", r"Item", r"|", r"|", r"---", r"|", r"|", r"a\|b", r"|"],
    ]
    assert from_html("<div><b>" * 2000 + "deep", str) == "deep"
