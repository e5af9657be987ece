import pytest

from nexus_site.features.community import moderation
from tests.habits_app.betting import club

__all__ = ["club"]


@pytest.mark.parametrize("visibility", ["PRIVATE", "SITE"])
def test_others_learn_no_title_or_file_name_from_a_description(club, visibility):
    note = club.ada.ok("POST", "notes", {"title": "SECRET plan"})
    text = f"[[SECRET plan]] [[SECRET^note:{note['id']}|my notes]] ![SECRET](/files/abc/content)"
    club.ada.ok("PATCH", club.habit, {"description": text, "visibility": visibility})

    club.bob.browser.post(f"/shown/HABIT/{club.habit_id}/report/", {"reason": "Dull"})

    for seen in (
        club.bob.send("GET", club.habit).text,
        club.bob.send("GET", "habits").text,
        club.bob.browser.get(f"/{club.habit}/").text,
        moderation.reported(club.habit_id).excerpt,
    ):
        assert "my notes" in seen
        assert "SECRET" not in seen
        assert note["id"] not in seen
    assert club.ada.ok("GET", club.habit)["description"] == text
