// Follows a "show more" link as it scrolls into view. The link asks for a longer list, which
// then is the page's own address, so that a refresh keeps all of it.
import { open } from "../regions.js";

export default function more(link, signal) {
  const follow = () => open("main", link.href, { inPlace: true });
  // No longer list is kept offline, and the page that says so would replace this one.
  const isOffline = () => document.querySelector(".offline-banner");
  const observer = new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting && !isOffline() && follow(),
    { root: link.closest(".page-body"), rootMargin: "400px" },
  );
  observer.observe(link);
  signal.addEventListener("abort", () => observer.disconnect());
  link.addEventListener("click", (event) => {
    event.preventDefault();
    follow();
  }, { signal });
}
