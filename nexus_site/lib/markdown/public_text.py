"""A text as people may read it who share no items with its author."""

import re

from nexus_site.lib.markdown.links import WRITTEN_LINK

# A link or a picture that leads into this site, whose label can be a file's name or a title.
_INWARD = re.compile(
    r"!?\[(?:[^\[\]\\]|\\.){0,1000}+\]\( *+<?(?:https?://[^/\s()]{1,300})?"
    r"/(?:files/\w+/|(?<=[(< ]/)(?!/))[^()\n]{0,2000}+\)"
)


def public_text(text: str) -> str:
    """Links to items and attachments are left out, with their titles.

    Words that the author chose to show in place of a title stay.
    """
    text = WRITTEN_LINK.sub(lambda link: link["name"].partition("|")[2].strip(), text)
    return _INWARD.sub("", text).strip()
