"""Telegram markup that is escaped by construction, and translated like any other `Text`."""

import re
from collections.abc import Iterable
from html import escape, unescape
from typing import LiteralString

from questions.i18n import Language, Text, fill, format_count, render


class Html(Text):
    """Markup in which every outside value is escaped."""

    __slots__ = ()

    def unformatted(self, language: Language) -> str:
        """For a label, a pop-up or a plain sentence, where tags would show as text.

        >>> from questions.i18n import _
        >>> _("Closed {what}.", what=html("<b>{name}</b>", name="A & B"))
        'Closed A & B.'
        """
        return plain(self.render(language))

    def __bool__(self) -> bool:
        return self is not _EMPTY


_EMPTY = Html(lambda _language: "")


def markup(value: object, language: Language) -> str:
    return value.render(language) if isinstance(value, Html) else escape(render(value, language))


def html(template: LiteralString, /, **values: object) -> Html:
    """Fill a template, escaping each value that is not already Html.

    >>> html("<b>{name}</b>", name="<i>")
    '<b>&lt;i&gt;</b>'
    """
    return Html(lambda lang: fill(lang.catalogue.gettext(template), values, lang, markup))


def nhtml(one: LiteralString, many: LiteralString, n: int, /, **values: object) -> Html:
    """`ngettext` for markup."""
    values["n"] = format_count(n)
    return Html(lambda lang: fill(lang.catalogue.ngettext(one, many, n), values, lang, markup))


def join(separator: LiteralString, parts: Iterable[object]) -> Html:
    """Leaves out parts that are None or empty. With none left, the result is false."""
    kept = [part for part in parts if part not in (None, "", _EMPTY)]
    if not kept:
        return _EMPTY
    return Html(lambda language: separator.join(markup(part, language) for part in kept))


def hyperlink(url: str) -> Html:
    return html('<a href="{url}">{url}</a>', url=url)


def lines(*parts: object) -> Html:
    return join("\n", parts)


def paragraphs(*parts: object) -> Html:
    return join("\n\n", parts)


def plain(rendered: str) -> str:
    """The text that a reader sees.

    >>> plain("<b>&lt;i&gt;</b>")
    '<i>'
    """
    return unescape(re.sub(r"<[^>]*>", "", rendered))
