// What static/js/editor/ uses. The bundler leaves out the rest.
export { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
export { commonmarkLanguage, deleteMarkupBackward, insertNewlineContinueMarkupCommand, pasteURLAsLink } from "@codemirror/lang-markdown";
export { Language, syntaxTree } from "@codemirror/language";
export { Compartment, EditorState, StateEffect, StateField, Transaction } from "@codemirror/state";
export { Decoration, EditorView, ViewPlugin, WidgetType, dropCursor, keymap, placeholder } from "@codemirror/view";
export { GFM } from "@lezer/markdown";
export { StyleModule } from "style-mod";
