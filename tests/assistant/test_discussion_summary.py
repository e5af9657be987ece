from tests.mail_app.mail import message, new_list
from tests.mail_app.test_bodies import PATCH
from tests.mail_app.test_reading import id_of, page_of
from tests.support.model_server import outcome
from tests.support.users import signed_in


def thread(viewer):
    return new_list(
        viewer,
        message("a", body=PATCH),
        message(
            "b", "a", sender="Bo", at=1, body="> Close the valve first.\n\nIt leaks\nwhen hot."
        ),
        message("c", "a", "b", at=2, body="Then I will send a second version."),
    )


def point(number, quote, text):
    return {"message": number, "quote": quote, "text": text}


def test_only_points_that_quote_their_message_are_kept(viewer, api, model):
    mail = thread(viewer)
    points = [
        point(2, "It leaks when hot.", "Bo sees a <b>leak</b>."),
        point(2, "Close the valve first.", "Bo only quoted this."),
        point(3, "It leaks when hot.", "The wrong message."),
        point(0, "a second version", "No such message."),
        point(3, "I", "Too short to tell."),
    ]
    model.answers({"points": points})

    assert outcome(api, f"discussions/{id_of(mail, 'a')}/summary")["status"] == "DONE"

    assert model.sent["message 2"] == "Bo: It leaks when hot."
    assert "drain()" not in model.sent["message 1"]
    [kept] = api.ok("GET", f"discussions/{id_of(mail, 'a')}/summary")["points"]
    assert kept["messageId"] == "b@example.org"
    page = signed_in(viewer).get(page_of(mail, "a")).text
    assert "Bo sees a &lt;b&gt;leak" in page
    assert "4 points with no such quote were left out" in page


def test_a_summary_with_no_true_citation_fails(viewer, api, model):
    mail = thread(viewer)
    model.answers({"points": [point(1, "Nobody wrote this.", "All agree.")]})

    assert outcome(api, f"discussions/{id_of(mail, 'a')}/summary")["status"] == "FAILED"
    assert "All agree" not in signed_in(viewer).get(page_of(mail, "a")).text


def test_of_a_long_thread_the_start_and_the_end_are_sent(viewer, api, model):
    replies = (message(f"r{n}", "a", body=f"Reply {n}. " * 200, at=n + 1) for n in range(80))
    mail = new_list(viewer, message("a"), *replies)
    model.answers({"points": [point(60, "Reply 79. Reply", "It ends.")]})

    assert outcome(api, f"discussions/{id_of(mail, 'a')}/summary")["status"] == "DONE"
    assert model.sent["message 1"] == "Ann: Hello."
    assert sum(map(len, model.sent.values())) < 25_000


def test_nothing_is_offered_or_sent_while_the_model_is_off(viewer, api, named_model):
    mail = thread(viewer)

    assert api.send("POST", f"discussions/{id_of(mail, 'a')}/summary").status_code == 400
    assert "Summarise" not in signed_in(viewer).get(page_of(mail, "a")).text
    assert named_model.bodies == []
