"""Colours one line of code at a time, which bounds what a hostile patch can cost a lexer."""

import re
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_LONGEST_LINE = 200
_LANGUAGES = {
    **dict.fromkeys(("c", "h", "dts", "dtsi"), "c"),
    **dict.fromkeys(("cc", "cpp", "cxx", "hh", "hpp"), "cpp"),
    **dict.fromkeys(("Makefile", "Kbuild", "mk"), "make"),
    **dict.fromkeys(("pl", "pm", "perl"), "perl"),
    **dict.fromkeys(("yaml", "yml"), "yaml"),
    **{name: name for name in ("go", "java", "js", "json", "lua", "sh", "sql", "toml", "ts")},
    "Kconfig": "kconfig",
    "el": "elisp",
    "py": "python",
    "rb": "ruby",
    "rs": "rust",
    "scm": "scheme",
}
_WITH_BLOCK_COMMENTS = {"c", "cpp", "go", "java", "js", "rust", "ts"}
_INSIDE_A_COMMENT = re.compile(r"\s*(\*(\s|/|$)|/\*(?!.*\*/))")
# The first that fits a token's type counts.
_CLASSES = {
    "Comment.Preproc": "keyword",
    "Comment": "comment",
    "Keyword": "keyword",
    "Literal.String": "string",
    "Literal.Number": "number",
    "Name.Function": "name",
    "Name.Tag": "name",
}


def language_of(path: str) -> str | None:
    return _LANGUAGES.get(path.rpartition("/")[2].rpartition(".")[2])


def coloured(code: str, language: str | None) -> Markup:
    if language is None or len(code) > _LONGEST_LINE:
        return escape(code)
    if language in _WITH_BLOCK_COMMENTS and _INSIDE_A_COMMENT.match(code):
        return _span("comment", code)
    tokens = [
        (kind, text) for _, kind, text in _lexer(language).get_tokens_unprocessed(f"{code}\n")
    ]
    # A reviewer must see every character, and a lexer can drop some from a line out of context.
    if "".join(text for _, text in tokens) != f"{code}\n":
        return escape(code)
    runs = groupby(tokens, key=lambda token: _class_of(token[0]))
    texts = ((name, "".join(text for _, text in run).rstrip("\n")) for name, run in runs)
    return Markup("".join(_span(name, text) for name, text in texts))


def _span(name: str | None, text: str) -> Markup:
    if not (name and text):
        return escape(text)
    return Markup(f'<span class="code-{name}">{escape(text)}</span>')


@cache
def _class_of(token_type: object) -> str | None:
    path = str(token_type)
    return next((name for kind, name in _CLASSES.items() if f"Token.{kind}" in path), None)


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)
