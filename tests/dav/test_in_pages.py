"""What a client stores shows on the pages, like what was made there."""

from tests.support.dav import ics
from tests.support.users import signed_in


def test_a_clients_items_show_wherever_they_belong(viewer, api, dav):
    day = f";VALUE=DATE:{viewer.today:%Y%m%d}"
    items = {
        "events": ("VEVENT", "Choir", [f"DTSTART{day}"], ["/", "/today/"]),
        "tasks": ("VTODO", "Sweep", [f"DUE{day}"], ["/", "/today/", "/tasks/"]),
        "notes": ("VJOURNAL", "Diary", ["DESCRIPTION:Rain"], ["/notes/"]),
    }
    dav.make_calendar("work/")
    client = signed_in(viewer)

    for kind, (component, title, lines, paths) in items.items():
        dav.put(f"work/{kind}.ics", ics(kind, f"SUMMARY:{title}", *lines, component=component))
        [item] = api.ok("GET", kind)["items"]
        for path in [*paths, f"/{kind}/{item['id']}/"]:
            page = client.get(path)
            assert page.status_code == 200, path
            assert title in page.text, path
