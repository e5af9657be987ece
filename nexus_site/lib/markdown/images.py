"""Shows the reader's own pictures. Any other image would tell its host who is reading."""

import re
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.inlinepatterns import IMAGE_LINK_RE, ImageInlineProcessor

# It answers only the file's owner, so a text cannot show anyone else's.
_OWN_FILE = re.compile(r"/files/[0-9A-Za-z]{1,128}/content")
# No text can forge this: tags are escaped in text, and quotes in attributes.
_SOURCE = re.compile(r'(<img (?:[a-z]+="[^"]*" )*?src="/files/([0-9A-Za-z]+)/)content"')


class OwnImages(ImageInlineProcessor):
    def __init__(self, md: Markdown) -> None:
        super().__init__(IMAGE_LINK_RE, md)

    def handleMatch(  # type: ignore[override]  # noqa: N802
        self, m: re.Match[str], data: str
    ) -> tuple[Element | str | None, int | None, int | None]:
        image, start, end = super().handleMatch(m, data)
        if isinstance(image, Element) and _OWN_FILE.fullmatch(image.get("src", "")):
            return image, start, end
        return None, None, None


def with_thumbnails(html: str) -> str:
    """For where rendered Markdown is drawn small."""
    return _SOURCE.sub(r'\1thumbnail"', html)


def picture_ids_in(html: str) -> list[str]:
    """The files that rendered Markdown shows, as opposed to those that it names."""
    return [image[2] for image in _SOURCE.finditer(html)]
