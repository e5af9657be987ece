"""One name means one thing, so that a search for a class finds only that class."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_no_two_public_classes_share_a_name():
    sources = [*ROOT.glob("nexus_site/**/*.py"), *ROOT.glob("*_app/**/*.py")]
    texts = (path.read_text() for path in sources)
    names = Counter(name for text in texts for name in re.findall(r"(?m)^class ([A-Z]\w*)", text))
    # Django looks for this name in every management command.
    del names["Command"]

    assert len(names) > 500
    assert [name for name, count in names.items() if count > 1] == []
