"""The shades that CalDAV clients are given, and the colours that theirs are taken for."""

import pytest

from nexus_site.lib.fields import Color
from nexus_site.lib.shades import HEX, nearest_color


@pytest.mark.parametrize("color", Color)
def test_a_shade_that_a_client_sends_back_is_the_same_colour(color):
    assert nearest_color(f"{HEX[color].lower()}FF") is color


@pytest.mark.parametrize(
    ("shade", "color"),
    [("#64748B", "slate"), ("#6B7280", "gray"), ("#71717A", "zinc"), ("#F59E0B", "amber")],
)
def test_a_shade_from_an_earlier_release_is_still_its_colour(shade, color):
    assert nearest_color(shade) == color
