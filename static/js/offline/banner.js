// The line above an offline page that gives its age.
const UNITS = [["day", 86_400_000], ["hour", 3_600_000], ["minute", 60_000]];

const banner = Object.assign(document.createElement("p"), { className: "offline-banner truncate" });
banner.setAttribute("role", "status");

function ago(at) {
  const age = Date.now() - at;
  const [unit, length] = UNITS.find(([, length]) => age >= length) ?? [];
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(age / length), unit) : "just now";
}

export function showAge(at, added) {
  if (!banner.isConnected) document.body.prepend(banner);
  const text = `Offline · ${added.length ? `saved, not shown yet: ${added.join(", ")}` : `updated ${ago(at)}`}`;
  // A screen reader would read an unchanged text again.
  if (banner.textContent !== text) banner.textContent = text;
}

export function hideAge() {
  banner.remove();
  banner.textContent = "";
}
