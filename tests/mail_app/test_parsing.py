import random
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

from mail_app.parsing import Address, parse_message

HEAD = b"Message-ID: <a@x>\nFrom: Ann <ann@x.org>\nDate: Mon, 1 Mar 2027 10:00:00 +0100\n"
DIFF = "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n \n-old\n+new\n"


def test_headers_are_decoded():
    message = parse_message(
        b"From ann Mon Mar  1 09:00:00 2027\r\nMessage-Id:\r\n <a@x> (added)\r\n"
        b"From: =?utf-8?q?Zo=C3=AB=2C_A?= <Zoe@X.org>\r\nDate: Mon, 1 Mar 2027 10:00:00 +0100\r\n"
        b'To: "Roe, Bob" <bob@x.org>, cy@x.org (Cy)\r\nCc: team: di@x.org;\r\nCc: ed@x.org\r\n'
        b"References: <r@x> <a@x>\r\n <q@x>\r\nIn-Reply-To: <p@x>\r\n"
        b"Subject: caf\xc3\xa9\r\n\tau lait\r\n\r\nHello\r\n"
    )

    assert (message.message_id, message.references) == ("a@x", ("r@x", "q@x", "p@x"))
    assert message.sender == Address("Zoë, A", "zoe@x.org")
    assert message.to == (Address("Roe, Bob", "bob@x.org"), Address("Cy", "cy@x.org"))
    assert [each.email for each in message.cc] == ["di@x.org", "ed@x.org"]
    assert message.date == datetime(2027, 3, 1, 9, tzinfo=UTC)
    assert (message.subject, message.body, message.problems) == ("café au lait", "Hello\n", ())


@pytest.mark.parametrize(
    "headers",
    [
        b"From: ann at x.org (Ann Lee)",
        b"From: Ann Lee via Dev <dev@lists.x.org>\nReply-To: Ann Lee <ann@x.org>",
        b"From: \"'Ann Lee' via Dev\" <dev@lists.x.org>\nReply-To: ann@x.org",
        b"From: Ann Lee via <dev@lists.x.org>\nCc: cy@x.org, Ann Lee <ann@x.org>",
        b"From: Ann Lee via Dev <dev@lists.x.org>\nX-Original-From: ann@x.org",
        b"From: =?utf-8?q?Ann_Lee_=3Cann=40x=2Eorg=3E?=",
    ],
)
def test_the_sender_is_found_behind_a_list_s_disguise(headers):
    assert parse_message(headers + b"\n\nHi").sender == Address("Ann Lee", "ann@x.org")


def test_an_attached_patch_joins_the_plain_text():
    mail = EmailMessage()
    mail.set_content("See the patch.")
    mail.add_alternative("<p>See <b>the</b> patch.</p>", subtype="html")
    mail.add_attachment(DIFF.encode(), "application", "octet-stream", filename="fix.txt")
    mail.add_attachment(b"\0\1", "image", "png", filename="shot.png")

    message = parse_message(mail.as_bytes())

    assert (message.body, message.attachments) == (f"See the patch.\n\n{DIFF}", ("shot.png",))


def test_html_becomes_text_whose_quotes_are_marked():
    html = b"<style>p{}</style><blockquote>Acked-by: X<br>so</blockquote>No.<pre> a\n\tb</pre>"
    message = parse_message(HEAD + b"Content-Type: text/html\n\n" + html)

    assert message.body == "> Acked-by: X\n> so\nNo.\n a\n\tb\n"


def test_what_is_broken_is_named_and_the_rest_is_kept():
    data = (
        b"Received: by x; Tue, 2 Mar 2027 08:00:00 +0000\nDate: soon\nFrom: Ann\n"
        b"Content-Type: text/plain; charset=none\n\nUn caf\xe9 tr\xe8s serr\xe9\n"
    )
    message = parse_message(data)

    assert (message.date.day, message.body) == (2, "Un café très serré\n")
    assert {"It has no Message-ID.", "Its date is broken.", "Its sender has no address."} < {
        *message.problems
    }
    assert parse_message(b"From x\n" + data + b"\n").message_id == message.message_id


def test_no_damage_raises_or_leaves_text_that_cannot_be_stored():
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["References"] = "Zoë", "Zoë <z@x>", "<a@x> <b@x>"
    mail.set_content("Zoë", cte="base64")
    mail.add_attachment(DIFF, filename="é.patch")
    mail.set_boundary("edge")
    chance = random.Random(1)
    bits = [b"\xff", b"\0", b"\n", b"=?", b"*", b'"', b";", b"<", b"utf-7", b"*0*=", b"'", b"idna"]
    for _ in range(300):
        data = bytearray(mail.as_bytes())
        for _ in range(6):
            at = chance.randrange(len(data))
            data[at : at + chance.randrange(6)] = chance.choice(bits)
        message = parse_message(bytes(data))
        texts = [message.message_id, message.subject, message.body, *message.sender]
        assert b"\0" not in "".join([*texts, *message.references, *message.attachments]).encode()


def test_a_list_that_only_quotes_the_name_gives_up_the_real_address():
    raw = b"From: 'Ann Lee' <list@example.org>\nX-Original-From: %s <ann@example.org>\n\nHello."

    assert parse_message(raw % b"Ann Lee").sender == ("Ann Lee", "ann@example.org")
    assert parse_message(raw % b"Bob Roe").sender.email == "list@example.org"
