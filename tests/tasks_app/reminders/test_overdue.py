from tests.support.users import signed_in


def test_it_stays_on_today_until_it_is_dealt_with(api, viewer, remind):
    old = remind("2025-01-05T09:00:00Z", title="Very old")
    remind("2027-03-01T09:00:00", title="Floating")
    remind("2026-06-01T09:00:00Z", title="Yearly call", rrule="FREQ=YEARLY")
    remind("2026-06-01T09:00:00Z", title="Ended call", rrule="FREQ=DAILY;COUNT=2")
    client = signed_in(viewer)

    def counts():
        page = client.get("/today/").text
        titles = ("Very old", "Floating", "Yearly call", "Ended call")
        return [page.count(f">{title}<") for title in titles]

    assert counts() == [1, 1, 1, 1]
    api.ok("POST", f"{old}/complete")
    assert counts() == [0, 1, 1, 1]
