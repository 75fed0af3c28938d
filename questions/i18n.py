"""Text that is put into words only when its reader's language is known.

A message is a whole sentence with named values, so that a translator can reorder it.
"""

import gettext
from collections.abc import Callable, Iterable
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import LiteralString, NamedTuple

DEFAULT_LANGUAGE = "en"
_CATALOGUES = Path(__file__).with_name("locales")
TRANSLATED = tuple(sorted(path.parents[1].name for path in _CATALOGUES.glob("*/*/sixbreak.po")))
LANGUAGES = (DEFAULT_LANGUAGE, *TRANSLATED)


class Language(NamedTuple):
    code: str
    catalogue: gettext.NullTranslations


def catalogue_path(code: str) -> Path:
    return _CATALOGUES / code / "LC_MESSAGES" / "sixbreak.po"


@cache
def load_language(code: str) -> Language:
    """Compiled on first use, so that no install needs a build step. What is missing is English."""
    if code not in TRANSLATED:
        return Language(code, gettext.NullTranslations())
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    with catalogue_path(code).open("rb") as file:
        write_mo(compiled, read_po(file))
    return Language(code, gettext.GNUTranslations(BytesIO(compiled.getvalue())))


def supported(tag: str) -> str:
    """The language in which to answer someone whose app is set to this one.

    >>> supported("es-419"), supported("RU"), supported("fi")
    ('es', 'ru', 'en')
    """
    code = tag.partition("-")[0].lower()
    return code if code in LANGUAGES else DEFAULT_LANGUAGE


ENGLISH = Language("en", gettext.NullTranslations())


class Text:
    """`str` gives the English, which is for logs and the command line, never for a chat."""

    __slots__ = ("render",)

    def __init__(self, render: Callable[[Language], str]) -> None:
        self.render = render

    def unformatted(self, language: Language) -> str:
        return self.render(language)

    def __str__(self) -> str:
        return self.render(ENGLISH)

    def __repr__(self) -> str:
        return repr(str(self))


def render(value: object, language: Language) -> str:
    return value.unformatted(language) if isinstance(value, Text) else str(value)


def fill(
    template: str,
    values: dict[str, object],
    language: Language,
    show: Callable[[object, Language], str] = render,
) -> str:
    shown = {name: show(value, language) for name, value in values.items()}
    return template.format_map(shown) if shown else template


def _(template: LiteralString, /, **values: object) -> Text:
    """
    >>> _("#{number} is void.", number=3)
    '#3 is void.'
    """
    return Text(lambda language: fill(language.catalogue.gettext(template), values, language))


def pgettext(context: LiteralString, template: LiteralString, /, **values: object) -> Text:
    """For words that English also uses in another sense, which `context` tells apart."""
    return Text(lambda lang: fill(lang.catalogue.pgettext(context, template), values, lang))


def ngettext(one: LiteralString, many: LiteralString, n: int, /, **values: object) -> Text:
    """The count goes in `{n}`.

    >>> [ngettext("{n} forecast", "{n} forecasts", n) for n in (1, 2000)]
    ['1 forecast', '2,000 forecasts']
    """
    values["n"] = format_count(n)
    return Text(lambda language: fill(language.catalogue.ngettext(one, many, n), values, language))


def format_count(n: int) -> Text:
    return localised(f"{n:,}")


def localised(digits: str, decimal: str = "") -> Text:
    """A number written as in English, with its reader's marks. A chosen `decimal` mark wins.

    >>> [localised("12,345.6", mark).render(load_language("es")) for mark in ("", ".")]
    ['12.345,6', '12,345.6']
    """
    return Text(lambda language: digits.translate(_marks_table(language.code, decimal)))


@cache
def number_marks(code: str, decimal: str = "") -> tuple[str, str]:
    """The decimal mark, and the mark between thousands."""
    own, group = ".", ","
    if code != DEFAULT_LANGUAGE:
        # Imported late, because loading Babel would slow the start of `sixbreak score`.
        from babel.numbers import get_decimal_symbol, get_group_symbol

        own, group = get_decimal_symbol(code), get_group_symbol(code)
    return decimal or own, own if decimal == group else group


@cache
def _marks_table(code: str, decimal: str) -> dict[int, int]:
    return str.maketrans(".,", "".join(number_marks(code, decimal)))


def join_text(separator: LiteralString, parts: Iterable[object]) -> Text:
    """Join whole sentences, or the items of a list. Parts that are None or "" are left out."""
    kept = [part for part in parts if part is not None and part != ""]
    return Text(lambda language: separator.join(render(part, language) for part in kept))


def sentences(*parts: object) -> Text:
    return join_text(" ", parts)
