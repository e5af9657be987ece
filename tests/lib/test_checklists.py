import re

import pytest

from nexus_site.features.links.checklists import tickable
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.markdown import (
    checklist_items,
    checklist_progress,
    render_markdown,
    unticked,
    with_tick,
)

TANGLED = """\
```
- [x] fenced
```

    - [x] indented code

[ ] a sentence
- [ ] first
  - [X] nested
\t\t- [ ] by tabs
- plain `[ ] code`

> - [ ] quoted
>
> text
>
>     - [x] quoted code

1. [x] numbered

2. [ ] loose [x] again
"""
BOXES = ["first", "nested", "by tabs", "quoted", "numbered", "loose [x] again"]


def key_of(text, place):
    return checklist_items(text)[place].key


def test_only_what_is_drawn_as_a_box_counts():
    assert [item.label for item in checklist_items(TANGLED)] == BOXES
    assert checklist_progress(TANGLED) == (2, 6)


@pytest.mark.parametrize("place", range(len(BOXES)))
def test_a_tick_changes_one_character_of_its_own_line(place):
    item = checklist_items(TANGLED)[place]
    ticked = with_tick(TANGLED, item.key, not item.is_done)
    pairs = zip(TANGLED.split("\n"), ticked.split("\n"), strict=True)
    ((before, after),) = [(a, b) for a, b in pairs if a != b]
    assert before.endswith(BOXES[place])
    assert sum(a != b for a, b in zip(before, after, strict=True)) == 1
    assert with_tick(ticked, item.key, not item.is_done) == ticked


def test_a_tickable_text_looks_like_any_other_but_for_its_boxes():
    drawn = re.sub("<button.*?</button>", "", tickable(TANGLED, "/tick/"))
    assert drawn == re.sub("<input.*?> ", "", render_markdown(TANGLED))


def test_a_stale_tick_follows_its_item_or_is_refused():
    key = key_of("- [ ] a\n- [ ] b", 1)
    assert with_tick("- [ ] b\n- [ ] new\n- [x] a", key, True) == "- [x] b\n- [ ] new\n- [x] a"
    with pytest.raises(InvalidInput, match="has changed"):
        with_tick("- [ ] a\n- [ ] c", key, True)


def test_twins_are_told_apart_through_ticks_but_not_through_rewording():
    text = "- [ ] same\n- [ ] same"
    assert with_tick("- [x] same\n- [ ] same", key_of(text, 1), True).count("[x]") == 2
    with pytest.raises(InvalidInput):
        with_tick(f"- [ ] new\n{text}", key_of(text, 1), True)


def test_unticking_everything_leaves_code_alone():
    assert checklist_progress(unticked(TANGLED)) == (0, 6)
    assert unticked(TANGLED).count("- [x]") == 3


def test_a_label_stays_text_and_cannot_forge_a_box():
    html = tickable('- [ ] \x0e7\x0f "><script>alert(1)</script>', "/tick/")
    assert "<script" not in html
    assert html.count("<button") == 1
