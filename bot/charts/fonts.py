"""Users' text on a chart: in fonts that have its letters, cut to fit, and never read as maths."""

import re
import unicodedata
from functools import cache, lru_cache

from anyascii import anyascii
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, fontManager, get_font

BUNDLED = "DejaVu Sans"
# Families with real glyphs for other scripts. Some others claim a script but draw boxes.
WORLD_FONTS = re.compile(
    "Noto Sans|WenQuanYi|Droid Sans|Lohit|Nanum|IPA|PingFang|Hiragino Sans|Apple SD Gothic"
    "|Arial Unicode|Microsoft YaHei|Yu Gothic|Malgun|Nirmala|Leelawadee"
)
NON_JOINER = "\u200c"  # Part of Persian spelling, unlike the other invisible characters.
MAX_STACKED_MARKS = 3
_MEASURER: RendererBase = RendererAgg(1, 1, 720)  # type: ignore[no-untyped-call]


@cache
def _font_files() -> dict[str, str]:
    upright = [font for font in fontManager.ttflist if font.style == "normal"]
    others = sorted({font.name for font in upright if WORLD_FONTS.match(font.name)})
    return {
        name: fontManager.findfont(FontProperties(family=[name])) for name in [BUNDLED, *others]
    }


@lru_cache(maxsize=4096)
def _family_for(character: str) -> str | None:
    files = _font_files()
    families = files if _is_in_words(character) else [BUNDLED]
    return next((f for f in families if get_font(files[f]).get_char_index(ord(character))), None)


def _is_in_words(character: str) -> bool:
    """Whether it is a letter, a mark or a digit."""
    return unicodedata.category(character)[0] in "LMN"


def legible(text: str) -> str:
    r"""The text without emoji and invisible characters, or "" if a letter has no font.

    >>> legible("𝓑𝓸 🎉\n Ng")
    'Bo Ng'
    """
    kept, marks = [], 0
    for character in unicodedata.normalize("NFC", " ".join(text.split())):
        kind = unicodedata.category(character)
        marks = marks + 1 if kind[0] == "M" else 0
        selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
        invisible = kind[0] == "C" and character != NON_JOINER
        if invisible or selector or kind == "Me" or marks > MAX_STACKED_MARKS:
            continue
        if not _family_for(character):
            character = unicodedata.normalize("NFKC", character)
        if all(map(_family_for, character)):
            kept.append(character)
        elif any(map(_is_in_words, character)):
            return ""
    cleaned = " ".join("".join(kept).split())
    return cleaned if any(map(str.isalnum, cleaned)) else ""


def readable(text: str) -> str:
    """The text, or in Latin letters if no font has its own. Emoji alone become their names."""
    return legible(text) or legible(anyascii(text).replace(":", " ").replace("_", " "))


def name_or_place(name: str, place: int) -> str:
    return readable(name) or f"#{place}"


def font_for(text: str, size: float, bold: bool = False) -> FontProperties:
    others = sorted({_family_for(character) or BUNDLED for character in text} - {BUNDLED})
    # Fonts for other scripts often come in one weight only.
    weight = "bold" if bold and not others else "normal"
    return FontProperties(family=[BUNDLED, *others], size=size, weight=weight)


def width_of(text: str, size: float, bold: bool = False) -> float:
    """In points."""
    font = font_for(text, size, bold)
    return float(_MEASURER.get_text_width_height_descent(text, font, ismath=False)[0]) / 10


def _fitting(text: str, width: float, size: float, bold: bool) -> int:
    """How many of the first characters fit."""
    count = min(len(text), int(width / size * 4))
    while count > 1 and (needed := width_of(text[:count], size, bold)) > width:
        count = max(1, min(count - 1, int(count * width / needed) + 1))
    return count


def shorten(text: str, width: float, size: float, bold: bool = False) -> str:
    if _fitting(text, width, size, bold) == len(text):
        return text
    return text[: _fitting(text, width - size, size, bold)].rstrip() + "…"


def two_lines(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    count = _fitting(text, width, size, bold)
    if count == len(text):
        return [text] if text else []
    space = text.rfind(" ", count // 2, count + 1)
    cut = space if space > 0 else count
    return [text[:cut], shorten(text[cut:].lstrip(), width, size, bold)]
