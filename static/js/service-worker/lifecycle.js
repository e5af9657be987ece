// A new version takes over once it has its files, and takes in the tabs that are open.
// Needs files.js and copies.js.
self.addEventListener("install", (event) => event.waitUntil(keepFiles().then(() => self.skipWaiting())));
self.addEventListener("activate", (event) => {
  event.waitUntil(Promise.all([dropOldFiles(), dropUnaskedCopies()]).then(() => self.clients.claim()));
});

/** An earlier release kept copies on every device. Where they are wanted, the same notes are fetched again. */
async function dropUnaskedCopies() {
  const { index } = await OfflineStore.open();
  if (!index.isWanted) (await OfflineStore.clear()).index.opened = index.opened;
}
