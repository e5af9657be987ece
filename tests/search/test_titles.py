from nexus_site.reads import catalogue
from nexus_site.reads.search import suggest
from notes_app.actions import create_note, delete_note


def test_titles_are_matched_whole_whatever_their_case_and_accents(viewer):
    first, second = (create_note(viewer, title=title) for title in ("Café  plan", "CAFE PLAN"))
    create_note(viewer, title="Café planning")
    assert catalogue.titled(viewer, ["cafe plan", "none"]) == {
        "cafe plan": [("NOTE", first.id), ("NOTE", second.id)]
    }

    delete_note(viewer, first.id)

    assert catalogue.titled(viewer, ["Café plan"]) == {"cafe plan": [("NOTE", second.id)]}


def test_suggestions_go_by_title_and_are_the_latest_items_without_one(viewer):
    create_note(viewer, title="Launch plan")
    create_note(viewer, title="Other", body="plan")

    assert [each.title for each in suggest(viewer, "pla", 5)] == ["Launch plan"]
    assert [each.title for each in suggest(viewer, " ", 1)] == ["Other"]
