"""The pages of series, subsystems and people."""

import pytest
from bs4 import BeautifulSoup

from mail_app.store.adding import add_messages
from tests.mail_app.mail import imported, new_list
from tests.mail_app.patches import DAY, MAINTAINERS, key, mail, patch, reply, sent
from tests.support.users import signed_in


@pytest.fixture
def pages(api, viewer):
    mailing_list = new_list(
        viewer,
        *sent("a", path="net/a.c"),
        reply("r", "a", "a1", body="Acked-by: Bob Roe <bob@example.org>"),
        reply("s", "a", "a2", body="Acked-by: Cy <cy@example.org>"),
        *sent("b", "PATCH v2", titles=["One", "Three"], path="net/a.c", added=2, minute=DAY),
        patch("w", "[PATCH] <b>Radio</b>", path="net/wifi/a.c", sender="Cy", minute=2 * DAY),
        mail("q", "A question", headers="Cc: Max+dev@example.org", minute=3 * DAY),
    )
    imported(api, MAINTAINERS, "MAINTAINERS", mailingListId=mailing_list.id)
    return Pages(signed_in(viewer), mailing_list)


class Pages:
    def __init__(self, client, mailing_list):
        self.client, self.mailing_list, self.base = (
            client,
            mailing_list,
            f"/mail/{mailing_list.id}/",
        )

    def series(self, name):
        return f"series/{self.mailing_list.id}-{key(name)}/"

    def texts(self, path, selector=".series-row .row__title"):
        response = self.client.get(self.base + path)
        assert response.status_code == 200
        found = BeautifulSoup(response.content, "html.parser").select(selector)
        return [" ".join(each.get_text().split()) for each in found]

    def post(self, path, **data):
        return self.client.post(self.base + path, data)


def test_the_list_shows_open_series_all_or_those_in_a_state(pages):
    pages.post(pages.series("w") + "state/", state="ACCEPTED")

    assert pages.texts("series/") == ["Tidy up"]
    assert pages.texts("series/?state=all") == ["<b>Radio</b>", "Tidy up", "Tidy up"]
    assert pages.texts("series/?state=accepted") == ["<b>Radio</b>"]


def test_older_series_follow_on_the_next_page(viewer):
    patches = (patch(f"p{n}", f"[PATCH] {n}", minute=n) for n in range(32))
    pages = Pages(signed_in(viewer), new_list(viewer, *patches))

    page = BeautifulSoup(pages.client.get(f"{pages.base}series/").content, "html.parser")

    assert pages.texts("series/" + page.select_one(".series-paging a")["href"]) == ["1", "0"]


def test_a_series_shows_which_trailers_count(pages):
    assert pages.texts(pages.series("a"), ".series-patch__trailers li") == [
        "Acked-by Bob Roe",
        "Not counted, since it came from another address: Acked-by: Cy <cy@example.org>",
    ]


def test_the_changes_of_a_revision_are_shown_by_patch(pages):
    path = pages.series("b") + "changes/"

    assert pages.texts(path, ".series-patch .pill") == ["Changed", "Changed"]
    assert pages.texts(path, ".diff__line--add") == ["+new 1", "+new 1"]


def test_subsystems_are_found_by_name_person_and_path(pages):
    for query, name in {"net": "NETWORK", "roe": "WI-FI", "lib/audio.c": "SOUND"}.items():
        assert pages.texts(f"subsystems/?q={query}") == [name]
    assert pages.texts("subsystem/?name=NETWORK") == ["Tidy up"]
    assert pages.texts("subsystem/?name=NETWORK", "dd")[:2] == ["Maintained", "Max Moe"]


def test_a_person_s_page_has_what_they_sent_and_reviewed(pages):
    assert pages.texts("person/?address=ann@example.org") == ["Tidy up", "Tidy up"]
    assert pages.texts("person/?address=bob@example.org") == []
    assert pages.texts("person/?address=bob@example.org&role=reviewed") == ["Tidy up"]
    assert pages.texts("person/?address=bob@example.org", ".series-head h2") == ["Bob Roe"]


def test_what_needs_me_leaves_once_i_answer_it(pages, viewer):
    assert pages.post("needs-me/who/", addresses="max").status_code == 422
    pages.post("needs-me/who/", addresses="Max Moe <max@example.org>")
    assert pages.texts("needs-me/") == ["A question", "Tidy up"]

    pages.post("subsystem/mine/", subsystem="wi-fi", on="true")
    answers = [reply("m", "b", "b2", sender="Max"), reply("n", "q", sender="Max")]
    add_messages(viewer, pages.mailing_list, answers)
    assert pages.texts("needs-me/") == ["<b>Radio</b>"]

    pages.post(pages.series("w") + "state/", state="ACCEPTED")
    assert pages.texts("needs-me/") == []
