"""The real service worker. A loopback server stands in for the push service."""

import json

from playwright.sync_api import expect

from nexus_site.lib.moments import format_moment, utc_now
from tests.support.browser import sign_in, watched_page
from tests.support.push import Subscription
from tests.support.server import Server, wait_until

# Chromium's own subscribe() would call its maker's push service.
SUBSCRIBE_LOCALLY = """
PushManager.prototype.subscribe = async () => (window.subscription = { toJSON: () => (%s) });
PushManager.prototype.getSubscription = async () => window.subscription;
"""
# Chromium stores a notification and then displays it. A getNotifications() between the two takes it
# for one that was closed and deletes it, so nothing may poll: the test waits for the worker's show.
NOTICE_SHOWING = """() => {
  const show = registration.showNotification.bind(registration);
  registration.showNotification = (...given) => show(...given).then(() => (self.hasShown = true));
}"""
SHOWN = "async () => (await registration.getNotifications()).map(({ title }) => title)"
PRESS_DONE = """async () => {
  const [notification] = await registration.getNotifications();
  const event = new NotificationEvent("notificationclick", { notification, action: "done" });
  await new Promise((resolve) => {
    event.waitUntil = resolve;
    dispatchEvent(event);
  });
}"""
GRANT_AGAIN = """(made) => new Promise((resolve) => {
  let asked;
  PushManager.prototype.subscribe = async (options) => (asked = options) && { toJSON: () => made };
  const event = new PushSubscriptionChangeEvent("pushsubscriptionchange");
  event.waitUntil = (renewing) => resolve(renewing.then(() => asked));
  dispatchEvent(event);
})"""


def as_made(subscription):
    form = subscription.form
    return {"endpoint": form["url"], "keys": {"p256dh": form["public_key"], "auth": form["secret"]}}


def subscribe(page, subscription):
    page.add_init_script(SUBSCRIBE_LOCALLY % json.dumps(as_made(subscription)))
    page.goto("/settings/notifications/")
    page.get_by_role("button", name="Turn on for this device").click()
    expect(page.get_by_text("This device", exact=True)).to_be_visible()


def deliver(page, origin, message):
    devtools, registrations = page.context.new_cdp_session(page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda event: registrations.extend(event["registrations"]),
    )
    devtools.send("ServiceWorker.enable")
    wait_until(lambda: page.evaluate("true") and registrations)
    assert registrations[0]["scopeURL"] == f"{origin}/"
    push = {"registrationId": registrations[0]["registrationId"], "data": json.dumps(message)}
    devtools.send("ServiceWorker.deliverPushMessage", {"origin": origin} | push)


def test_a_reminder_is_pushed_and_done_with_no_page_of_nexus_open(browser, tmp_path, web_server):
    subscription = Subscription(web_server.serve("/push", status=201))
    with (
        Server(tmp_path, NEXUS_ALLOW_PRIVATE_ADDRESSES="127.0.0.1") as server,
        watched_page(
            browser, server, permissions=["notifications"], service_workers="allow"
        ) as page,
    ):
        user = server.add_user()
        sign_in(page, user.name)
        subscribe(page, Subscription(web_server.serve("/revoked", status=410)))
        key = page.locator("[data-push-key]").get_attribute("data-push-key")
        [worker] = page.context.service_workers
        page.goto("about:blank")
        asked = worker.evaluate(GRANT_AGAIN, as_made(subscription))
        assert asked == {"userVisibleOnly": True, "applicationServerKey": key}
        worker.evaluate(NOTICE_SHOWING)

        fields = {"title": "Call <b>back</b>", "triggerUtc": format_moment(utc_now())}
        reminder = f"reminders/{user.api('POST', 'reminders', fields)['id']}"
        [request] = wait_until(lambda: web_server.requests)
        deliver(page, server.url, subscription.decrypt(request.body))
        wait_until(lambda: worker.evaluate("self.hasShown"))
        assert worker.evaluate(SHOWN) == ["Call <b>back</b>"]
        worker.evaluate(PRESS_DONE)

        assert user.api("GET", reminder)["status"] == "COMPLETED"
        assert worker.evaluate(SHOWN) == []
