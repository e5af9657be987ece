// What every page needs. The rest is in behaviours/, and loads when a page asks for it.
import "./behaviours.js";
import "./double-click.js";
import "./input-method.js";
import "./menus.js";
import "./morph.js";
import "./offline/forgetting.js";
import "./requests.js";
import "./shortcuts.js";
import "./toasts.js";
