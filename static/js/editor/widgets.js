// What is drawn in the place of a list's marks, a picture's Markdown and a rule.
import { WidgetType } from "../../vendor/codemirror-6/codemirror.min.js";
import { element } from "../elements.js";

/** An empty element that the stylesheet draws. */
export class Shape extends WidgetType {
  constructor(className) {
    super();
    this.className = className;
  }

  eq({ className }) {
    return className === this.className;
  }

  toDOM() {
    return element("span", { className: this.className });
  }

  ignoreEvent() {
    return false;
  }
}

export class Box extends WidgetType {
  constructor(isDone) {
    super();
    this.isDone = isDone;
  }

  eq({ isDone }) {
    return isDone === this.isDone;
  }

  toDOM(view) {
    const holder = element("span", { className: "md-marker" });
    const box = element("span", { className: "checkbox", role: "checkbox", ariaChecked: String(this.isDone), ariaLabel: "Done" });
    // The cursor stays where it is, and a phone's keyboard stays down.
    box.addEventListener("mousedown", (event) => event.preventDefault());
    box.addEventListener("click", () => {
      const line = view.state.doc.lineAt(view.posAtDOM(holder));
      const from = line.from + line.text.indexOf("[") + 1;
      view.dispatch({ changes: { from, to: from + 1, insert: this.isDone ? " " : "x" } });
    });
    holder.append(box);
    return holder;
  }
}

export class Picture extends WidgetType {
  constructor(src, alt) {
    super();
    Object.assign(this, { src, alt });
  }

  eq({ src, alt }) {
    return src === this.src && alt === this.alt;
  }

  toDOM(view) {
    const picture = element("img", { className: "md-picture", src: this.src, alt: this.alt, draggable: false });
    picture.addEventListener("load", () => view.requestMeasure());
    return picture;
  }

  ignoreEvent() {
    return false;
  }
}
