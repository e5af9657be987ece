// What every page needs. The rest is in behaviours/, and loads when a page asks for it.
import "./behaviours.js";
import "./double-click.js";
import "./input-method.js";
import "./menus.js";
import "./morph.js";
import "./offline/forgetting.js";
import "./requests.js";
import "./shortcuts.js";
import { toasts } from "./toasts.js";

// Most pages never show a toast, so what places them comes with the first.
const firstToast = new MutationObserver(placeToasts);
function placeToasts() {
  firstToast.disconnect();
  import("./toast-placing.js").then(({ keepClear }) => keepClear(toasts), () => {});
}
if (toasts.firstElementChild) placeToasts();
else firstToast.observe(toasts, { childList: true });
