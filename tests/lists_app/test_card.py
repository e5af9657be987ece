import pytest

from lists_app.public.card import CardPoster, card_png


def card(text):
    return card_png(text, text, (CardPoster("", None, None),))


@pytest.mark.parametrize(
    ("text", "as_if"),
    [
        ("Spider\u2011Man", "Spider-Man"),
        ("Rain \u2020\u2023\x7f\x9f 🎬 falls", "Rain falls"),
        ("Rain\x85falls", "Rain falls"),
        ("千と千尋", ""),
        ("Сталкер", ""),
        ("\u01c4ungla", ""),
    ],
)
def test_what_the_font_lacks_is_never_drawn_as_a_box(text, as_if):
    assert card(text) == card(as_if)


def test_each_latin_letter_is_drawn():
    assert len({card(text) for text in ("", "Lodz", "Łodz", "Łódź")}) == 4
