// Whether this device keeps copies of its user's pages: as they chose, or else if the app is installed.
const PREFIX = "nexus.keeps.";
const KEY = PREFIX + document.body.dataset.user;

export function keepsCopies() {
  try {
    // Stored, since the app shares its copies with the browser's tabs.
    if (matchMedia("(display-mode: standalone)").matches) localStorage[KEY] ??= "yes";
    return localStorage[KEY] === "yes";
  } catch {
    return false; // The browser is set to store nothing.
  }
}

export function choose(isWanted) {
  localStorage[KEY] = isWanted ? "yes" : "no";
  document.dispatchEvent(new Event("nexus:keeping"));
}

/** A no outlasts a sign-out, or an installed app would keep copies again. */
export const isRefusal = (key) => key.startsWith(PREFIX) && localStorage[key] === "no";
