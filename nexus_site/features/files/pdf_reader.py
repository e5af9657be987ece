"""A program that prints the text of the PDF on its input, page by page, so a stop loses little.

Its arguments are the most characters to print, and the most seconds to compute for.
"""

import resource
import sys
import unicodedata
from contextlib import suppress

from pypdf import PdfReader

MAX_MEMORY_BYTES = 2**30


def print_pages(room: int) -> None:
    for page in PdfReader(sys.stdin.buffer).pages:
        # One damaged page must not hide the others.
        with suppress(Exception):
            # Typesetters join letters such as "fi" into one character, which nobody searches for.
            text = unicodedata.normalize("NFKC", page.extract_text()[:room]) + "\n"
            sys.stdout.buffer.write(text.encode(errors="replace"))
            sys.stdout.buffer.flush()
            room -= len(text)
        if room <= 0:
            return


def limit_resources(seconds: int) -> None:
    """The limit on time holds even if the worker dies. Not every system grants each limit."""
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: seconds,
        resource.RLIMIT_AS: MAX_MEMORY_BYTES,
    }
    for name, limit in limits.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(name, (limit, limit))


if __name__ == "__main__":
    limit_resources(int(sys.argv[2]))
    print_pages(int(sys.argv[1]))
