"""Telegram markup that is escaped by construction."""

import re
from collections.abc import Iterable
from html import escape, unescape
from typing import LiteralString


class Html(str):
    """Markup in which every outside value has been escaped."""

    __slots__ = ()


def _safe(value: object) -> str:
    return value if isinstance(value, Html) else escape(str(value))


def html(template: LiteralString, /, **values: object) -> Html:
    """Fill a template, escaping each value that is not already Html.

    >>> html("<b>{name}</b>", name="<i>")
    '<b>&lt;i&gt;</b>'
    """
    return Html(template.format_map({name: _safe(value) for name, value in values.items()}))


def join(separator: LiteralString, parts: Iterable[object]) -> Html:
    """Join the parts, escaping plain ones and leaving out those that are None or empty."""
    return Html(separator.join(_safe(part) for part in parts if part is not None and part != ""))


def lines(*parts: object) -> Html:
    return join("\n", parts)


def paragraphs(*parts: object) -> Html:
    return join("\n\n", parts)


def plain(markup: Html) -> str:
    """The text that a reader sees.

    >>> plain(html("<b>{name}</b>", name="<i>"))
    '<i>'
    """
    return unescape(re.sub(r"<[^>]*>", "", markup))
