// Folds the sidebar to a rail on this device. It runs in the head, so that no page is first drawn unfolded.
{
  const KEY = "nexus.sidebar";
  const root = document.documentElement;

  // A browser that is set to store nothing throws, and then the choice lasts as long as the page.
  try {
    root.dataset.sidebar = localStorage.getItem(KEY) ?? "open";
  } catch {}

  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-fold-sidebar]")) return;
    root.dataset.sidebar = root.dataset.sidebar === "folded" ? "open" : "folded";
    try {
      localStorage.setItem(KEY, root.dataset.sidebar);
    } catch {}
  });
}
