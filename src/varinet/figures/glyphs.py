"""Letters that the figures' own font lacks, such as those of a Chinese or Japanese name."""

from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.text import Text

NAMED = 5


def cover_glyphs(figure: Figure, font: str) -> str:
    """Take such letters from installed fonts. Returns a sentence on those that no font has, or ""."""
    lacking: set[str] = set()
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            families = {letter: _family(letter, font) for letter in text.get_text() if not letter.isascii()}
            if others := sorted(set(families.values()) - {font, ""}):
                text.set_fontfamily([font, *others])
            lacking |= {letter for letter, family in families.items() if not family}
    if not lacking:
        return ""
    codes = ", ".join(f"U+{ord(letter):04X}" for letter in sorted(lacking)[:NAMED])
    codes += " and others" * (len(lacking) > NAMED)
    return f"No installed font has {codes}, so a box stands for each. The SVG and the table keep the text."


@cache
def _family(letter: str, font: str) -> str:
    if get_font(findfont(font)).get_char_index(ord(letter)):
        return font
    for entry in sorted(fontManager.ttflist, key=lambda entry: entry.name):
        # The font of last resort has a box for every letter.
        usable = entry.style == "normal" and "Last Resort" not in entry.name
        if usable and get_font(entry.fname).get_char_index(ord(letter)):
            return entry.name
    return ""
