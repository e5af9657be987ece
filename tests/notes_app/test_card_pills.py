from nexus_site.core.connection import using_table
from notes_app.actions import create_note, edit_note
from notes_app.cards import cards
from tests.support.tables import CountingTable


def test_cards_read_what_they_link_to_together_and_follow_its_title(viewer, table):
    targets = [create_note(viewer, title=f"Target {number}") for number in range(3)]
    sources = [create_note(viewer, body=f"See [[{target.title}]].") for target in targets]
    cards(viewer, sources, as_rows=False)
    edit_note(viewer, targets[1].id, title="Renamed")

    with using_table(counting := CountingTable(table)):
        drawn = cards(viewer, sources, as_rows=False)

    assert len(counting.calls) == 1
    assert all(f"/notes/{it.id}/" in card for it, card in zip(targets, drawn, strict=True))
    assert ["Renamed" in card for card in drawn] == [False, True, False]
