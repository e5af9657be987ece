"""Whatever is done in Nexus, an incremental sync leaves a client with what a full one gives."""

from datetime import UTC, datetime

import pytest

from calendar_app.actions.events import delete_event, duplicate_event, edit_event
from calendar_app.actions.scopes import EditScope, delete_in_scope, edit_in_scope
from nexus_site.features.undo.actions import undo
from tests.calendar_app.dav.support import series, stored, titles
from tests.support.dav import Multistatus, prop

THIRD, FIFTH = (datetime(2027, 3, day, 9, tzinfo=UTC) for day in (3, 5))


class Phone:
    """Fetches only what a sync names, and only if its ETag is new."""

    def __init__(self, dav, *paths):
        self.dav, self.tokens, self.held = dav, dict.fromkeys(paths, ""), {}
        self.sync()

    def sync(self):
        for path, token in self.tokens.items():
            changes = self.dav.sync(path, token)
            self.tokens[path] = changes.token
            for name, answer in changes.items():
                if answer.status == 404:
                    self.held.pop(path + name, None)
                elif answer.text("D:getetag") != self.held.get(path + name, [None])[0]:
                    self.held[path + name] = self._fetch(path + name)
        everything = (path + name for path in self.tokens for name in self.dav.etags(path))
        assert self.held == {path: self._fetch(path) for path in everything}
        return {path: titles(data) for path, (_, data) in self.held.items()}

    def _fetch(self, path):
        response = self.dav.get(path)
        return response["ETag"], response.content


def editing(slot, scope, **changes):
    return lambda viewer, id_, _: edit_in_scope(viewer, id_, slot, scope, None, **changes)


def deleting(slot, scope):
    return lambda viewer, id_, _: delete_in_scope(viewer, id_, slot, scope)


ACTIONS = {
    "edit all": editing(THIRD, EditScope.ALL, title="New"),
    "edit one": editing(THIRD, EditScope.THIS, title="New"),
    "edit an override": editing(FIFTH, EditScope.THIS, title="New"),
    "drag all": editing(THIRD, EditScope.ALL, start_utc="2027-03-03T12:00:00Z"),
    "split": editing(THIRD, EditScope.FOLLOWING, title="New"),
    "stop repeating": lambda viewer, id_, _: edit_event(viewer, id_, None, rrule=None),
    "move": lambda viewer, id_, home: edit_event(viewer, id_, None, calendar_id=home),
    "duplicate": lambda viewer, id_, _: duplicate_event(viewer, id_),
    "delete an override": deleting(FIFTH, EditScope.THIS),
    "delete following": deleting(THIRD, EditScope.FOLLOWING),
    "delete all": deleting(THIRD, EditScope.ALL),
}


@pytest.fixture
def phone(dav, work, home):
    dav.put("work/a.ics", series(2, *range(5, 11)))
    return Phone(dav, "work/", "home/")


@pytest.mark.parametrize("action", ACTIONS.values(), ids=ACTIONS)
def test_a_change_and_its_undo_reach_the_client(viewer, work, home, phone, action):
    before, held = phone.sync(), dict(phone.held)
    action(viewer, stored(viewer, work).id, home)
    undo_id = viewer.undo_id
    phone.sync()
    assert phone.held != held
    undo(viewer, undo_id)
    assert phone.sync() == before


def restore_latest(api):
    entry = api.ok("GET", "trash")["items"][0]
    api.ok("POST", f"trash/{entry['id']}/restore")


def test_what_a_client_deletes_comes_back_from_the_trash_under_its_name(api, dav, phone):
    before = phone.sync()
    dav.delete("work/a.ics")
    assert phone.sync() == {}
    restore_latest(api)
    assert phone.sync() == before


def test_it_comes_back_under_another_name_if_its_own_is_taken(viewer, api, dav, work, phone):
    delete_event(viewer, stored(viewer, work).id)
    dav.put("work/a.ics", series(summary="Other").replace(b"UID:one", b"UID:two"))
    phone.sync()
    restore_latest(api)
    held = phone.sync()
    assert held.pop("work/a.ics") == {"Other": 1}
    assert list(held.values()) == [{"Daily": 1, "Moved": 7}]


def test_a_repeated_query_sees_what_has_changed(viewer, dav, work, home, phone):
    def found(path):
        span = '<C:time-range start="20270303T000000Z" end="20270304T000000Z"/>'
        events = f'<C:comp-filter name="VEVENT">{span}</C:comp-filter>'
        asked = f'<C:filter><C:comp-filter name="VCALENDAR">{events}</C:comp-filter></C:filter>'
        answers = Multistatus(dav.report(path, "C:calendar-query", prop("D:getetag") + asked))
        return {name: answer.text("D:getetag") for name, answer in answers.items()}

    assert found("work/") == found("work/") == dav.etags("work/")
    assert found("home/") == {}
    delete_in_scope(viewer, stored(viewer, work).id, THIRD, EditScope.THIS)
    assert found("work/") == {}


def test_a_stale_client_cannot_overwrite_an_edit_to_one_occurrence(viewer, dav, work, phone):
    etag, data = phone.held["work/a.ics"]
    edit_in_scope(viewer, stored(viewer, work).id, FIFTH, EditScope.THIS, None, title="New")
    assert dav.put("work/a.ics", data, If_Match=etag).status_code == 412
    assert phone.sync()["work/a.ics"]["New"] == 1
