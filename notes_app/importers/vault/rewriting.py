"""Turns Obsidian's links into those of Nexus and gathers the tags, leaving code as it is."""

import posixpath
import re
from itertools import groupby
from urllib.parse import unquote

from nexus_site.lib.fields import plain_text
from nexus_site.lib.markdown.code_blocks import code_blocks
from notes_app.importers.attachments import ZipAttachments
from notes_app.importers.incoming import IncomingNote
from notes_app.importers.links import title_link
from notes_app.importers.vault.contents import Vault, VaultFile

# Every repeat is bounded, so that no text takes time that grows with its square.
_TOKEN = re.compile(
    r"""
    (?=[\\`!\[\#^>]) (?:
      \\. | (?P<ticks>`++) (?: (?:[^\n]|\n(?!\n)){1,2000}? (?<!`)(?P=ticks)(?!`) )?
    | (?P<bang>!?) (?:
        \[\[ (?!\[[^\[\]\n]{0,500}+\]\]\])
        (?P<wiki>(?:[^\[\]\n]|\[[^\[\]\n]{0,500}+\]){1,1200}+) \]\]
      | \[ (?P<label>[^\[\]\n]{0,1200}+) \]\(
        (?P<address> <[^<>\n]{1,1200}+> | (?:[^()\n"]|\([^()\n]{0,200}+\)){1,1200}+ )
        (?:"[^"\n]{0,500}+")? \)
    )
    | (?<!\S) \# (?P<tag>(?:[\w/-]|[^\x00-\xbf\s\u2000-\u206f\u3000-\u303f\uff00-\uff20])++)
    | (?<!\S) (?P<block_id>\^[A-Za-z0-9-]{4,}+) $
    | ^>[ ]? \[!(?P<callout>\w{1,40})\][-+]? (?P<has_title>[ ]+(?=\S))?
    )
    """,
    re.MULTILINE | re.VERBOSE,
)
# What Obsidian shows properly, and Python-Markdown only when it is written otherwise.
_RESPELLINGS = (
    # A table straight after a line of text.
    (re.compile(r"^([^|\n]++\n)(?=\|.*+\n\|[ :]*+-[-|: ]*+$)", re.MULTILINE), r"\1\n"),
    # A list that is numbered as 1).
    (re.compile(r"^([ \t]*+\d{1,3})\) ", re.MULTILINE), r"\1. "),
    # A footnote, which would be taken for a link's address and hidden.
    (re.compile(r"^(?=\[\^[^\]\n]{1,50}\]:)", re.MULTILINE), r"\\"),
)
_WIKI_LINK = re.compile(r"\[\[[^\[\]\n]*\]\]")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|//|www\.")
_IMAGE_SIZE = re.compile(r"(?:^|\\?\|)\s*\d+(?:x\d+)?\s*$")
_NOTE_SUFFIX = re.compile(r"\.(?:md|markdown)$", re.IGNORECASE)
_FILE_SUFFIX = re.compile(r"\.(?:png|jpe?g|gif|webp|svg|bmp|avif|pdf|mp[34]|m4a|wav|mov)$", re.I)
_LINE_REACH = 1000


class LinkRewriter:
    """Of one note. What it finds on the way goes into `note`."""

    def __init__(
        self, note: IncomingNote, source: VaultFile, contents: Vault, attached: ZipAttachments
    ) -> None:
        self._note, self._source, self._contents, self._attached = note, source, contents, attached

    def of(self, text: str) -> str:
        in_code = {line for block in code_blocks(text) for line in block.lines}
        runs = groupby(enumerate(text.split("\n")), lambda line: line[0] in in_code)
        joined = ((is_code, "\n".join(line for _, line in run)) for is_code, run in runs)
        return "\n".join(run if is_code else self._prose(run) for is_code, run in joined)

    def _prose(self, text: str) -> str:
        for pattern, replacement in _RESPELLINGS:
            text = pattern.sub(replacement, text)
        return _TOKEN.sub(self._token, text)

    def _token(self, token: re.Match[str]) -> str:
        if token["wiki"]:
            address, _, shown = token["wiki"].replace("\\|", "|").partition("|")
            return self._link(token, address, shown.strip()) or token[0]
        if token["address"]:
            return self._markdown_link(token) or token[0]
        if token["callout"]:
            return f"> **{token['callout'].capitalize()}{':** ' if token['has_title'] else '**'}"
        if (tag := (token["tag"] or "").strip("/")) and not tag.isdigit():
            self._note.tags.append(tag)
        return "" if token["block_id"] else token[0]

    def _markdown_link(self, token: re.Match[str]) -> str | None:
        address = token["address"].strip().strip("<>")
        if _ELSEWHERE.match(address):
            return None
        address = plain_text(unquote(address))
        name = address.partition("#")[0]
        is_ours = _NOTE_SUFFIX.search(name) or _FILE_SUFFIX.search(name)
        if not (is_ours or self._contents.find(name, self._source)):
            return None
        return self._link(token, address, token["label"].strip("*_`"))

    def _link(self, token: re.Match[str], address: str, shown: str) -> str | None:
        """None leaves it as it was written."""
        name, *places = (step.strip() for step in address.split("#"))
        # A name may itself have a #, as in "C# notes".
        if places and (target := self._contents.find(address.strip(), self._source)):
            name, places = address.strip(), []
        else:
            target = self._contents.find(name, self._source) if name else self._source
        if target and target.member and not target.is_note:
            shown, is_embedded = _IMAGE_SIZE.sub("", shown), bool(token["bang"])
            return self._attached.link(
                self._note, target.member, target.key, shown, is_embedded=is_embedded
            )
        if target is None and _FILE_SUFFIX.search(name):
            self._note.remarks.append(f"It points to “{name}”, which is not in this file.")
            return f"\\[{posixpath.basename(name)}\\]" if token["wiki"] else None
        written = _NOTE_SUFFIX.sub("", posixpath.basename(name))
        headings = [place for place in places if not place.startswith("^")]
        shown = shown or " \u203a ".join(filter(None, [written, *headings]))
        if target is None:
            return title_link(written, shown, _bar(token)) if written else None
        is_enough = self._contents.has_own_title(target)
        return self._note.links.note(
            target.title, target.key, shown, is_title_enough=is_enough, bar=_bar(token)
        )


def _bar(token: re.Match[str]) -> str:
    """In a table's row, a bare one would end the cell."""
    start, end = token.span()
    before = token.string[max(start - _LINE_REACH, 0) : start].rpartition("\n")[2]
    after = token.string[end : end + _LINE_REACH].partition("\n")[0]
    return "\\|" if "\\|" in token[0] or "|" in _WIKI_LINK.sub("", before + after) else "|"
