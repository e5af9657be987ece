// The "morph" swap: changes only what differs, so scroll, focus and typing all stay.
import { hasDraft } from "./drafts.js";
import { withLocalIcons } from "./icons.js";

const isKept = (node) =>
  node instanceof Element &&
  (node.matches("[data-keep], .is-lifted, .menu:popover-open") || (node.matches("form") && hasDraft(node)));

// A filter box, say. A form that saves is kept whole or not at all, so that its version and its
// values always belong together.
const isLooseTyping = (element) =>
  element.matches(":focus:read-write") && !element.form?.elements.request_key;

// The browser compares much faster than a morph can. It does not see what a field holds.
const FIELDS = "input, select, textarea";
const isUnchanged = (node, next) => node.isEqualNode(next) && !node.matches?.(FIELDS) && !node.querySelector?.(FIELDS);

// The server has left this part out, so whatever is there stays.
const isLeftOut = (next) => next.hasAttribute?.("data-left-out");

const callbacks = {
  beforeNodeMorphed: (node, next) => !(isUnchanged(node, next) || isLeftOut(next) || isKept(node)),
  beforeNodeRemoved: (node) => !node.hasAttribute?.("data-made-here"),
  beforeAttributeUpdated(name, element) {
    if (name === "style") return false; // vars.js owns it
    if (name === "open") return !element.matches("details");
    return !(name === "value" && isLooseTyping(element));
  },
};

function ancestorsOfFocusIn(region) {
  const ancestors = [];
  for (let each = document.activeElement; region.contains(each); each = each.parentElement) ancestors.push(each);
  return ancestors;
}

// The focused control has gone. A link is safe to land on: a second Enter changes nothing.
function focusNearest(ancestors) {
  const remaining = ancestors.filter((each) => each.isConnected);
  const link = remaining.map((each) => each.querySelector("a[href]")).find(Boolean);
  (link ?? remaining.at(-1))?.focus({ preventScroll: true });
}

htmx.defineExtension("morph", {
  transformResponse: withLocalIcons,
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    const around = target.id === "panel" ? ancestorsOfFocusIn(target) : [];
    // htmx would take the focus from the field that the user is in, and give it to the first.
    if (around.length) fragment.querySelector("[autofocus]")?.removeAttribute("autofocus");
    Idiomorph.morph(target, [...fragment.childNodes], { morphStyle: "innerHTML", callbacks });
    if (document.activeElement === document.body) focusNearest(around);
    return [...target.children];
  },
});
