"""HTML and SVG elements, escaped by construction like the markup of a message."""

from typing import LiteralString

from bot.telegram.html import Html, join, markup
from questions.i18n import Language


def tag(name: LiteralString, /, *children: object, **attributes: object) -> Html:
    """
    >>> tag("p", "1 < 2", None, class_='"')
    '<p class="&quot;">1 &lt; 2</p>'
    """

    def write(language: Language) -> str:
        pairs = "".join(
            f' {key.strip("_").replace("_", "-")}="{markup(value, language)}"'
            for key, value in attributes.items()
        )
        return f"<{name}{pairs}>{join('', children).render(language)}</{name}>"

    return Html(write)
