// Writes that wait for the server, in IndexedDB, oldest first. A page sees only its own user's.
export const user = document.body.dataset.user;

const STORE = "writes";
const otherTabs = new BroadcastChannel("nexus-queue");

/** Each is {id, user, url, body, label, verb, isTick, queuedAt, refusal}. "nexus:waiting" tells of a change. */
export let entries = [];

/** The lines of a checklist share an address, and name themselves in `item`. */
export function waitingTickOf(box) {
  const url = box.getAttribute("hx-post");
  const item = () => JSON.parse(box.getAttribute("hx-vals"))?.item ?? null;
  return entries.find((each) => each.isTick && !each.refusal && each.url === url && new URLSearchParams(each.body).get("item") === item());
}

/** An app that keeps unsent changes itself adds {stored, waiting, discardAll, loadView} here. */
export const outboxes = [];
/** The module that `loadView` imports adds {rows, mark} here, for the list and for the page. */
export const outboxViews = [];

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

// Opened for each use, since a browser may close a connection while its tab sleeps.
async function transact(mode, act) {
  const opening = indexedDB.open("nexus-queue", 1);
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore(STORE, { keyPath: "id", autoIncrement: true }).createIndex("user", "user");
  const database = await settled(opening);
  const transaction = database.transaction(STORE, mode, { durability: "strict" });
  const request = act(transaction.objectStore(STORE));
  database.close();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export async function reload() {
  // A browser that is set to store nothing has nothing waiting.
  entries = await transact("readonly", (store) => store.index("user").getAll(user)).catch(() => []);
  document.dispatchEvent(new Event("nexus:waiting"));
}

async function change(act) {
  await transact("readwrite", act);
  otherTabs.postMessage("changed");
  await reload();
}

/** Rejects if the browser will not keep it. */
export const add = (entry) => change((store) => store.add({ ...entry, user }));

export const remove = ({ id }) => change((store) => store.delete(id));

/** An entry that was discarded meanwhile stays away. */
export const setRefusal = ({ id }, refusal) =>
  change((store) => {
    const reading = store.get(id);
    reading.onsuccess = () => reading.result && store.put({ ...reading.result, refusal });
    return reading;
  });

otherTabs.addEventListener("message", reload);
