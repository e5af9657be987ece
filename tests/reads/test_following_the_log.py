"""What DynamoDB can do to a follower of the log: go back in time, and show part of a commit."""

from datetime import timedelta

import pytest

from calendar_app.actions.events import create_event, edit_occurrence
from calendar_app.actions.scopes import EditScope, edit_in_scope
from nexus_site.core.connection import using_table
from nexus_site.core.log import MOST_IN_HEAD, changes_after, changes_since
from nexus_site.core.viewer import Viewer
from nexus_site.store import Key, Page
from notes_app.actions import create_note, edit_note
from tasks_app.tasks.actions import create_task, edit_task
from tests.calendar_app.dav.support import titles as titles_in
from tests.support.app import key_from
from tests.support.tables import TableWrapper
from tests.support.users import signed_in

START = "2027-04-05T09:00:00Z"


def recover_to(table, earlier):
    """As a point-in-time recovery does: every item as it was, the epoch too."""
    for item in list(table.scan()):
        table.delete(Key.of(item))
    for item in earlier:
        table.put(item)


def listed(api, path):
    return sorted(each["title"] for each in api.ok("GET", path)["items"])


def add(api, path, *titles, **fields):
    return [api.ok("POST", path, {"title": title, **fields}) for title in titles]


@pytest.mark.parametrize("since", [0, 1, 2, 5])
@pytest.mark.parametrize("path", ["notes", "tasks"])
def test_lists_start_over_after_a_recovery(api, table, path, since):
    add(api, path, "Kept")
    earlier = list(table.scan())
    add(api, path, "Lost 1", "Lost 2")
    assert len(listed(api, path)) == 3

    recover_to(table, earlier)
    new = [f"New {n}" for n in range(since)]
    add(api, path, *new)

    assert listed(api, path) == ["Kept", *new]
    assert api.ok("GET", "search?q=lost")["items"] == []


def test_a_list_starts_over_though_only_other_kinds_have_changed_since(api, table):
    add(api, "notes", "Kept")
    earlier = list(table.scan())
    add(api, "notes", "Lost")
    assert len(listed(api, "notes")) == 2

    recover_to(table, earlier)
    add(api, "tasks", "a", "b", "c")

    assert listed(api, "notes") == ["Kept"]


@pytest.mark.parametrize("since", [1, 4, 5])
def test_a_phones_token_is_refused_after_a_recovery(api, dav, table, since):
    add(api, "tasks", "Kept")
    earlier, older_token = list(table.scan()), dav.sync("tasks/").token
    add(api, "tasks", *"abcd")
    token = dav.sync("tasks/").token

    recover_to(table, earlier)
    add(api, "tasks", *"vwxyz"[:since])

    assert dav.try_sync("tasks/", token).status_code == 403
    assert len(dav.sync("tasks/", older_token)) == since


def test_a_version_that_is_used_again_has_another_etag(viewer, api, dav, table, time_machine):
    (task,) = add(api, "tasks", "Milk")
    earlier = list(table.scan())
    api.ok("PATCH", f"tasks/{task['id']}", {"title": "Lost"})
    held = dav.etags("tasks/")

    recover_to(table, earlier)
    time_machine.move_to(viewer.now + timedelta(hours=1))
    api.ok("PATCH", f"tasks/{task['id']}", {"title": "Oat milk"})

    assert dav.etags("tasks/").keys() == held.keys()
    assert dav.etags("tasks/") != held


class TornTable(TableWrapper):
    """Queries and batch reads show some items as they were, until one is read by itself."""

    def __init__(self, inner, earlier, prefix):
        super().__init__(inner)
        self.indexes_lag = True
        old = {Key.of(item): item for item in earlier}
        torn = (item for item in inner.scan() if item["SK"].startswith(prefix))
        self.behind = {Key.of(i): old.get(Key.of(i)) for i in torn if i != old.get(Key.of(i))}

    def _shown(self, items):
        return list(filter(None, (self.behind.get(Key.of(item), item) for item in items)))

    def get(self, key):
        self.behind.pop(key, None)
        return super().get(key)

    def batch_get(self, keys):
        return {Key.of(item): item for item in self._shown(super().batch_get(keys).values())}

    def query(self, query):
        page = super().query(query)
        return Page(self._shown(page.items), page.next)


def push_out_of_the_head(viewer):
    for number in range(MOST_IN_HEAD):
        create_event(viewer, title=f"Event {number}", start_utc=START)


def test_pages_that_no_query_shows_yet_are_read_in_both_directions(viewer, table):
    push_out_of_the_head(viewer)
    earlier, since = list(table.scan()), viewer.revision.number - 12
    push_out_of_the_head(viewer)
    push_out_of_the_head(viewer)
    whole = list(changes_since(viewer, 0))

    with using_table(torn := TornTable(table, earlier, "LOG#")):
        assert len(torn.behind) > 1
        assert list(changes_since(viewer, since)) == whole[since:]
    with using_table(TornTable(table, earlier, "LOG#")):
        assert list(changes_after(viewer, whole[0].at)) == whole[::-1]


@pytest.mark.parametrize("since", [0, 1, 4])
def test_a_form_is_applied_once_though_its_page_is_from_before_a_recovery(
    viewer, api, table, since
):
    client = signed_in(viewer)
    add(api, "tasks", "Kept")
    earlier = list(table.scan())
    add(api, "tasks", "Lost 1", "Lost 2")
    form = {"title": "Once", "color": "blue", "request_key": key_from(client)}

    recover_to(table, earlier)
    add(api, "tasks", *"abcd"[:since])
    for _ in range(3):
        client.post("/notes/new/", form)
        add(api, "tasks", "Between")

    assert listed(api, "notes") == ["Once"]


@pytest.mark.parametrize("is_built", [True, False])
@pytest.mark.parametrize("late", ["LOG#", "NOTE#"])
def test_a_list_misses_no_change_that_shows_in_part(viewer, api, table, late, is_built):
    note = create_note(viewer, title="Old")
    if is_built:
        listed(api, "notes")
    earlier = list(table.scan())
    edit_note(viewer, note.id, title="New")
    push_out_of_the_head(viewer)

    with using_table(TornTable(table, earlier, late)):
        assert listed(api, "notes") == ["New"]
    assert listed(api, "notes") == ["New"]


@pytest.mark.parametrize("late", ["LOG#", "TASK#"])
def test_a_phone_misses_no_change_that_shows_in_part(viewer, dav, table, late):
    task = create_task(viewer, title="Old")
    token, earlier = dav.sync("tasks/").token, list(table.scan())
    edit_task(viewer, task.id, title="New")
    create_task(viewer, title="Added")
    push_out_of_the_head(viewer)

    with using_table(TornTable(table, earlier, late)):
        assert list(dav.sync("tasks/", token).statuses.values()) == [200, 200]


class Overtaking(TableWrapper):
    """Commits something just before its nth read."""

    def __init__(self, inner, reads, commit):
        super().__init__(inner)
        self.reads, self.commit = reads, commit

    def forward(self, name, *arguments):
        self.reads -= 1
        if self.reads == 0:
            with using_table(self.inner):
                self.commit()
        return super().forward(name, *arguments)


def seen_in_the_agenda(api, dav, series):
    return {each["title"] for each in api.ok("GET", "occurrences?from=2027-04-05&days=7")["items"]}


def seen_in_the_api(api, dav, series):
    whole = api.ok("GET", f"events/{series.id}/series")
    return {each["title"] for each in (whole["master"], *whole["overrides"])}


def seen_by_caldav(api, dav, series):
    return set(titles_in(dav.get(f"{series.calendar_id}/{series.id}.ics").content))


def seen_in_a_caldav_query(api, dav, series):
    wanted = "<D:prop><C:calendar-data/></D:prop>"
    everything = '<C:filter><C:comp-filter name="VCALENDAR"/></C:filter>'
    text = dav.report(f"{series.calendar_id}/", "C:calendar-query", wanted + everything).text
    return {
        line.removesuffix("&#13;").strip()[8:]
        for line in text.split("\n")
        if line.startswith("SUMMARY:")
    }


def seen_in_the_export(api, dav, series):
    return set(titles_in(api.send("GET", f"calendars/{series.calendar_id}/export.ics").getvalue()))


@pytest.mark.parametrize(
    "seen",
    [
        seen_in_the_agenda,
        seen_in_the_api,
        seen_by_caldav,
        seen_in_a_caldav_query,
        seen_in_the_export,
    ],
)
def test_no_reader_sees_a_series_half_renamed(viewer, api, dav, table, seen):
    series = create_event(viewer, title="Title 0", start_utc=START, rrule="FREQ=DAILY")
    edit_occurrence(viewer, series.id, series.start_utc + timedelta(1), None, location="Park")

    def rename(title):
        fresh = Viewer.load(viewer.user_id)
        edit_in_scope(fresh, series.id, series.start_utc, EditScope.ALL, None, title=title)

    for reads in range(1, 14):
        rename(f"Before {reads}")
        with using_table(Overtaking(table, reads, lambda: rename("After"))):
            assert seen(api, dav, series) in ({f"Before {reads}"}, {"After"})
