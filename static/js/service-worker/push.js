// Shows what is pushed, and answers it with no page open. Needs posting.js and renewing.js.
self.addEventListener("push", (event) => event.waitUntil(showMessage(event.data.json())));

self.addEventListener("notificationclick", (event) => {
  const message = event.notification.data;
  const action = message.actions.find(({ action }) => action === event.action);
  event.notification.close();
  event.waitUntil(action ? answerMessage(message, action) : openItem(message.url));
});

// Granting the permission in the settings fires this too, while that page is subscribing.
self.addEventListener("pushsubscriptionchange", (event) => {
  event.waitUntil(navigator.locks.request("nexus-push", renewSubscription));
});

function showMessage(message, body = message.body) {
  return self.registration.showNotification(message.title, {
    body,
    icon: `${STATIC_URL}icons/192.png`,
    badge: `${STATIC_URL}icons/badge.png`,
    tag: message.tag,
    renotify: true,
    requireInteraction: message.actions.length > 0,
    actions: message.actions.map(({ action, title }) => ({ action, title })),
    data: message,
  });
}

async function answerMessage(message, action) {
  const response = await postForm(action.url).catch(() => null);
  // An item that is gone needs no answer.
  if (response?.ok || response?.status === 404) return;
  await showMessage(message, `“${action.title}” was not saved. Try again, or open Nexus.`);
}

async function openItem(path) {
  // A tab that shows something else may hold unsaved typing, so it is left alone.
  const url = new URL(path, self.location.origin).href;
  const tab = (await self.clients.matchAll({ type: "window" })).find((tab) => tab.url === url);
  await (tab ? tab.focus() : self.clients.openWindow(url));
}

/** When the permission is granted again, Chrome's event names neither an old subscription nor a new one. */
async function renewSubscription() {
  const response = await fetchQuietly("/push/key/");
  const { key } = response.ok ? await response.json() : {};
  if (!key) return;
  // This gives the subscription that the browser has made already, if there is one.
  const subscription = await self.registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { endpoint, keys } = subscription.toJSON();
  const fields = { url: endpoint, public_key: keys.p256dh, secret: keys.auth, is_renewal: "on" };
  await postForm("/settings/notifications/devices/", fields);
}
