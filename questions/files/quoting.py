"""Writing cells so that a spreadsheet takes text as text and numbers as they are."""

import re

# Apostrophes before the sign count too, so that guarding can always be undone.
_FORMULA = re.compile(r"['\s\x00-\x1f]*[=+\-@＝＋－＠\t\r]")


def text_cell(text: str) -> str:
    """A CSV cell that no spreadsheet runs as a formula or splits at a semicolon.

    >>> print(text_cell('=SUM("A")'))
    "'=SUM(""A"")"
    """
    guard = "'" if _FORMULA.match(text) else ""
    return '"' + guard + text.replace('"', '""') + '"'


def unguarded(text: str) -> str:
    """The text that `text_cell` was given.

    >>> unguarded("'@ada"), unguarded("'t Hooft")
    ('@ada', "'t Hooft")
    """
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def number_cell(value: float | None) -> str:
    """The shortest spelling that reads back as the same number.

    >>> number_cell(20.0), number_cell(0.1 + 0.2), number_cell(None)
    ('20', '0.30000000000000004', '')
    """
    return "" if value is None else repr(float(value)).removesuffix(".0")
