"""The Markdown editor in a browser test. Neither helper accepts the textarea in its place."""


def editor_in(scope, label="Text"):
    return scope.locator(f'.cm-content[aria-label="{label}"]')


def source_of(editor):
    """The field that holds its Markdown, for `to_have_value`."""
    return editor.locator("xpath=ancestor::markdown-editor/following-sibling::textarea")
