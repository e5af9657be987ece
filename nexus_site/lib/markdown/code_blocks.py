"""Where a Markdown text is code, by CommonMark's rules, which other apps follow."""

from collections.abc import Callable
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

_SIGNS = ("```", "~~~", "    ", "\t")


def _report_step(state: StateBlock, *_: int) -> bool:
    """A rule that matches nothing. It is tried for each block, and each line that may end one."""
    state.env["on_step"]()
    return False


_parser = MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join"])
_parser.block.ruler.before(
    "code", "step", _report_step, {"alt": ["paragraph", "reference", "blockquote", "list"]}
)


class CodeBlock(NamedTuple):
    lines: range
    # Such as "```". Empty for a block that is indented instead.
    fence: str
    code: str


def code_blocks(text: str, on_step: Callable[[], None] = lambda: None) -> list[CodeBlock]:
    """`on_step` may raise, to stop a parse that is taking too long."""
    if not any(sign in text for sign in _SIGNS):
        return []
    return [
        CodeBlock(range(*token.map), token.markup, token.content)
        for token in _parser.parse(text, {"on_step": on_step})
        if token.type in ("fence", "code_block") and token.map
    ]
