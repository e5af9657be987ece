"""What holds for every registered kind, and for a plain one, tried on the kind's example."""

from datetime import timedelta

import pytest

from calendar_app.alarms.snoozes import Snooze
from nexus_site.channels.actions import set_up
from nexus_site.channels.destination import Channel
from nexus_site.core.items import create_item, delete_item
from nexus_site.core.kinds import all_kinds, kind_named
from nexus_site.core.links.model import Linkable
from nexus_site.core.reference import Target
from nexus_site.core.targets import reference_to
from nexus_site.core.undo import undo
from nexus_site.core.use_case import use_case
from nexus_site.lib.errors import Refusal
from nexus_site.lib.ical.times import moment_text
from tests.export.life import exported, likeness, save
from tests.kinds.recipes import recipe_kind
from tests.support.app import Api, run_worker
from tests.support.ical import import_file
from tests.support.users import signed_in

pytestmark = pytest.mark.usefixtures("with_recipes")


def snooze(account):
    event = example(account, kind_named("EVENT"))
    start, until = event.start_utc, account.now + timedelta(days=1)
    id_ = f"{event.id}_{moment_text(start)}"
    save(account, Snooze(id=id_, event_id=event.id, starts_at=start, until=until))


def trash_entry(account):
    delete_item(account, kind_named("NOTE"), example(account, kind_named("NOTE")).id)


def notification(account):
    example(account, kind_named("REMINDER"))
    run_worker()


# The user makes none of these directly, so each comes of another action.
BY_PRODUCTS = {
    "SNOOZE": snooze,
    "TRASH": trash_entry,
    "NOTIFICATION": notification,
    "FILE_HOLDING": lambda account: example(account, kind_named("FILE")),
    "DESTINATION": lambda account: set_up(account, Channel.EMAIL),
}


def example(account, kind):
    make = kind.example or BY_PRODUCTS.get(kind.type)
    make(account) if make else create_item(account, kind, title="Example")
    account.refresh()
    [item] = kind.repository.every(account)
    return item


def for_kinds(wanted=lambda kind: True):
    kinds = [kind for kind in (*all_kinds(), recipe_kind) if wanted(kind)]
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.type)


def found_by(account):
    return {(it["type"], it["id"]) for it in Api(account).ok("GET", "search?q=example")["items"]}


def content(item):
    return item.model_dump(exclude={"version", "updated_at"})


@for_kinds()
def test_only_its_owner_reaches_it(account, stranger, kind):
    item, api = example(account, kind), Api(stranger)
    target = Target(type=kind.type, id=item.id)

    assert kind.repository.find(stranger, item.id) is None
    assert reference_to(stranger, target) is None
    assert found_by(stranger) == set()
    assert api.send("GET", f"history/{kind.type}/{item.id}").status_code == 404
    for method in ("GET", "PATCH", "DELETE"):
        assert api.send(method, f"{kind.slug}/{item.id}", {}).status_code == 404
    if kind.route:
        url = reference_to(account, target).url
        assert "Example" in signed_in(account).get(url).text
        assert signed_in(stranger).get(url).status_code == 404
        assert Api(account).ok("GET", f"{kind.slug}/{item.id}")["id"] == item.id
    account.refresh()
    assert kind.repository.get(account, item.id) == item


@for_kinds()
def test_it_comes_back_from_an_export_unless_it_says_why_not(account, stranger, kind):
    item = example(account, kind)

    import_file(stranger, exported(account), name="export.zip")

    if kind.not_exported:
        assert kind.repository.find(stranger, item.id) is None
    else:
        assert len(list(kind.repository.every(stranger))) == 1
    assert likeness(stranger) == likeness(account)


@for_kinds(lambda kind: issubclass(kind.model, Linkable) or kind.container)
def test_it_goes_to_the_trash_and_comes_back(account, api, kind):
    item = example(account, kind)
    if kind.container:
        # The last calendar cannot be deleted.
        kind.example(account) if kind.example else create_item(account, kind, title="Other")

    api.ok("DELETE", f"{kind.slug}/{item.id}")
    run_worker()

    assert api.send("GET", f"{kind.slug}/{item.id}").status_code == 404
    assert (kind.type, item.id) not in found_by(account)
    [entry] = api.ok("GET", "trash")["items"]
    assert (entry["itemType"], entry["title"]) == (kind.type, "Example")
    api.ok("POST", f"trash/{entry['id']}/restore")
    account.refresh()
    assert content(kind.repository.get(account, item.id)) == content(item)
    assert api.ok("GET", "trash")["items"] == []


@for_kinds()
def test_its_deletion_is_undone_if_it_keeps_history(account, kind):
    item = example(account, kind)
    use_case(lambda work: work.delete(item))(account)

    if kind.keeps_history:
        undo(account, account.undo_id)
        assert content(kind.repository.get(account, item.id)) == content(item)
    else:
        with pytest.raises(Refusal):
            undo(account, account.undo_id)


@for_kinds()
def test_search_finds_it_if_it_is_searchable(account, kind):
    item = example(account, kind)

    assert ((kind.type, item.id) in found_by(account)) == bool(kind.search)
