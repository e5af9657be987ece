import pytest

from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.lib.errors import InvalidInput
from nexus_site.store import Contended, Unavailable
from notes_app.actions import create_note


@pytest.fixture
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    return pauses


def clash(*_):
    raise Contended


def test_an_action_that_always_clashes_gives_up(pauses):
    with pytest.raises(Unavailable, match="Too many changes"):
        rerun_on_clash(clash)()

    assert len(pauses) == 29
    assert pauses[0] <= 0.004
    assert max(pauses) <= 0.25


def test_a_refusal_is_not_run_again(pauses):
    @rerun_on_clash
    def refuse():
        raise InvalidInput("No.")

    with pytest.raises(InvalidInput):
        refuse()

    assert pauses == []


def test_a_use_case_that_always_clashes_gives_up(viewer, table, monkeypatch):
    monkeypatch.setattr("nexus_site.core.use_case.RERUN_FOR_SECONDS", 0.05)
    monkeypatch.setattr(table, "transact", clash)

    with pytest.raises(Unavailable, match="Too many changes"):
        create_note(viewer, title="Never stored")
