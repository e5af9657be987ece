"""The shades of the colours, and the colour that another app's shade is taken for."""

from colorsys import rgb_to_hsv
from math import dist

from nexus_site.lib.fields import Color

# Another app's shade is matched to these. They never change, or stored shades would match anew.
_MATCHED = {
    Color.SLATE: "#64748B",
    Color.GRAY: "#6B7280",
    Color.ZINC: "#71717A",
    Color.RED: "#EF4444",
    Color.ORANGE: "#F97316",
    Color.AMBER: "#F59E0B",
    Color.YELLOW: "#EAB308",
    Color.LIME: "#84CC16",
    Color.GREEN: "#22C55E",
    Color.CYAN: "#06B6D4",
    Color.BLUE: "#3B82F6",
    Color.VIOLET: "#8B5CF6",
}
# As in static/css/tokens.css.
HEX = _MATCHED | {
    Color.SLATE: "#476A8F",
    Color.GRAY: "#9C968C",
    Color.ZINC: "#27272A",
    Color.AMBER: "#D9930D",
    Color.YELLOW: "#EBCB0C",
    Color.GREEN: "#16A85A",
}
_OURS = {shade: color for color, shade in HEX.items()}
_GRAYS = (Color.SLATE, Color.GRAY, Color.ZINC)
_MOST_SATURATED_GRAY = 0.3


def nearest_color(hex_color: str) -> Color:
    """By hue, so that a dark green is still green. Takes "#RRGGBB" or "#RRGGBBAA"."""
    if ours := _OURS.get(hex_color[:7].upper()):
        return ours
    rgb = _rgb(hex_color)
    hue, saturation, _ = rgb_to_hsv(*rgb)
    if saturation <= _MOST_SATURATED_GRAY:
        return min(_GRAYS, key=lambda gray: dist(_rgb(_MATCHED[gray]), rgb))

    def turn_to(color: Color) -> float:
        turn = abs(rgb_to_hsv(*_rgb(_MATCHED[color]))[0] - hue)
        return min(turn, 1 - turn)

    return min((color for color in _MATCHED if color not in _GRAYS), key=turn_to)


def _rgb(hex_color: str) -> bytes:
    return bytes.fromhex(hex_color[1:7])
