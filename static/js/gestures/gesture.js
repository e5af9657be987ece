// One gesture from start to finish, whether a pointer or the keyboard steers it.
import { mayDiscard } from "../drafts.js";
import { open, panel } from "../regions.js";
import { drawSlot, piecesOf, titleOf } from "./drawing.js";
import { saveMove } from "./saving.js";
import { isSame, spanOf, written } from "./spans.js";
import { holdRefresh } from "./status.js";

export class Gesture {
  #release = holdRefresh();
  #lifted;
  slot = [];

  /** `entry` is what is being moved or resized. With none, the gesture makes an event. */
  constructor(view, entry) {
    Object.assign(this, { view, entry });
    this.#lifted = entry ? piecesOf(view, entry) : [];
    for (const piece of this.#lifted) piece.classList.add("is-lifted");
  }

  show(span) {
    if (span.isAllDay && this.entry?.hasAttribute("data-timed")) return;
    if (this.span && isSame(span, this.span)) return;
    this.span = span;
    for (const piece of this.slot) piece.remove();
    this.slot = drawSlot(this.view, span, this.entry ? titleOf(this.entry) : "");
  }

  cancel() {
    for (const piece of this.slot) piece.remove();
    for (const piece of this.#lifted) piece.classList.remove("is-lifted");
    this.#release();
  }

  async finish() {
    const { view, entry, span } = this;
    if (!entry && mayDiscard(panel)) {
      const { newUrl } = document.querySelector("#main [data-new-url]").dataset;
      // In a view of one space, the new event joins it.
      const { space } = document.querySelector("#main [data-space]")?.dataset ?? {};
      await open("panel", `${newUrl}?${new URLSearchParams({ ...written(span), ...(space && { space }) })}`);
    }
    this.cancel();
    if (entry && !isSame(span, spanOf(entry))) saveMove(view, entry, span);
  }
}
