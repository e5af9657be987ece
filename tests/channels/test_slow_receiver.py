"""On the worker's own threads, and the real clock."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

from nexus_site.lib.moments import format_moment, utc_now
from nexus_site.ops.worker.loop import Worker
from tests.support.server import wait_until

PAGE = "/settings/notifications/"


def test_a_stalled_receiver_holds_up_no_other_channel_of_the_same_user(
    api, owner, start_web_server
):
    slow, quick, released = start_web_server(), start_web_server(), Event()
    owner.post(f"{PAGE}webhook/", {"url": slow.serve("/hook")})
    owner.post(f"{PAGE}ntfy/", {"url": quick.serve("/") + "topic"})
    answer = slow.pages["/hook"]
    slow.pages["/hook"] = lambda handler: (released.wait(), answer(handler))
    for _ in range(20):
        api.ok("POST", "reminders", {"title": "Call", "triggerUtc": format_moment(utc_now())})

    worker = Worker()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(worker.run)
        try:
            wait_until(lambda: len(quick.requests) == 20 and slow.requests)
            assert len(slow.requests) == 1
            released.set()
            wait_until(lambda: len(slow.requests) == 20)
        finally:
            released.set()
            worker.stop()

    assert len({request.headers["Webhook-Id"] for request in slow.requests}) == 20
