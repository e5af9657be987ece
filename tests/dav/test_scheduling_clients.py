"""The `caldav` library and caldav-server-tester schedule against gunicorn."""

from datetime import UTC, datetime

from caldav_server_tester import ServerQuirkChecker, checks

from tests.dav.test_caldav_library import connect
from tests.support.dav import ics

CHECKS = (
    checks.CheckFreeBusyQueryRFC6638,
    checks.CheckSchedulingInboxDelivery,
    checks.CheckScheduleTagStablePartstat,
)


def test_the_library_invites_and_answers(server):
    with connect(server.add_user()) as one, connect(server.add_user()) as other:
        host, guest = one.principal(), other.principal()
        data = ics("plan", "SUMMARY:Plan", "DTSTART:20370302T090000Z", "DTEND:20370302T100000Z")
        event = host.make_calendar(cal_id="work").save_with_invites(data, [guest])

        [invitation] = guest.schedule_inbox().get_items()
        invitation.accept_invite()

        [reply] = host.schedule_inbox().get_items()
        assert reply.is_invite_reply()
        assert event.load().icalendar_component["ATTENDEE"].params["PARTSTAT"] == "ACCEPTED"
        days = datetime(2037, 3, 2, tzinfo=UTC), datetime(2037, 3, 3, tzinfo=UTC)
        busy = host.freebusy_request(*days, [host])[str(host.get_vcal_address())]
        assert "20370302T090000Z/20370302T100000Z" in busy.data


def test_the_tester_finds_all_of_scheduling(server):
    with connect(server.add_user()) as one, connect(server.add_user()) as other:
        checker = ServerQuirkChecker(one, debug_mode=None, extra_clients=[other])
        for check in CHECKS:
            check(checker).run_check()

    found = checker.features_checked.dotted_feature_set_list(compact=False)
    levels = {name: it["support"] for name, it in found.items() if name.startswith("scheduling")}
    assert levels == dict.fromkeys(levels, "full")
    assert len(levels) == 9
