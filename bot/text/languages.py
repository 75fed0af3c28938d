"""The choice of a language, for a group or for a private chat."""

from collections.abc import Callable

from anyascii import anyascii
from babel import Locale

from bot.telegram.buttons import Button
from bot.text.phrases import STALE_BUTTON
from questions.i18n import LANGUAGES, join_text
from questions.refusal import Refusal


def own_name(code: str) -> str:
    """In the language itself, so that someone who is lost in another can find theirs.

    >>> own_name("ru"), own_name("es")
    ('Русский', 'Español')
    """
    return str(Locale(code).get_language_name()).capitalize()


def parse_language(typed: str) -> str:
    """By its code, or by its name in any of the languages.

    >>> [parse_language(each) for each in ("RU", "Spanish", "английский", "espanol")]
    ['ru', 'es', 'en', 'es']
    """
    for code in LANGUAGES:
        names = [code, *(str(Locale(code).get_language_name(each)) for each in LANGUAGES)]
        if anyascii(typed).strip(" .").lower() in (anyascii(name).lower() for name in names):
            return code
    choices = join_text(", ", (f"{code} ({own_name(code)})" for code in LANGUAGES))
    raise Refusal("I speak these languages: {choices}.", choices=choices)


def language_buttons(button: Callable[[str, int], Button]) -> list[Button]:
    """Each carries its code as a number, which a language added later does not shift."""
    return [button(own_name(code), int(code, 36)) for code in LANGUAGES]


def tapped_language(number: int) -> str:
    for code in LANGUAGES:
        if int(code, 36) == number:
            return code
    raise Refusal(STALE_BUTTON)
