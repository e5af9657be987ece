// Subscribes this browser to Web Push, or shows why it cannot be.
import { toast } from "../toasts.js";

export default function push(element, signal) {
  const button = element.querySelector("button");
  const showState = async () => {
    const state = await stateOf(element);
    for (const part of element.children) part.hidden = part.dataset.when !== state;
  };
  button.addEventListener("click", async () => {
    button.disabled = true;
    await turnOn(element).catch((error) => {
      toast({ message: `The browser could not subscribe: ${error.message}`, isError: true });
    });
    button.disabled = false;
    showState();
  }, { signal });
  showState();
}

async function stateOf(element) {
  if (!isSecureContext) return "insecure";
  if (!(navigator.serviceWorker && window.PushManager && window.Notification)) return "unsupported";
  if (Notification.permission === "denied") return "denied";
  const registration = await navigator.serviceWorker.getRegistration();
  const subscription = await registration?.pushManager.getSubscription();
  return subscription && "isListed" in element.dataset ? "on" : "off";
}

async function turnOn(element) {
  if ((await Notification.requestPermission()) !== "granted") return;
  await navigator.serviceWorker.register(element.dataset.workerUrl);
  // The service worker may be renewing a subscription at this moment.
  await navigator.locks.request("nexus-push", () => subscribe(element));
}

async function subscribe(element) {
  const { addUrl, pushKey } = element.dataset;
  const { pushManager } = await navigator.serviceWorker.ready;
  // One that is left over may be dead, another user's, or bound to another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: pushKey });
  const { endpoint, keys } = subscription.toJSON();
  const values = { url: endpoint, public_key: keys.p256dh, secret: keys.auth };
  // A failed request has shown its own toast.
  await htmx.ajax("POST", addUrl, { source: element, values, swap: "none" }).catch(() => {});
}
