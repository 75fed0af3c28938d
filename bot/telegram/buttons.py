"""Buttons and keyboards. A button's data is a tag and whole numbers, which anyone can forge."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVarTuple

from telegram import (
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    KeyboardButton,
    ReplyKeyboardMarkup,
    ReplyKeyboardRemove,
    WebAppInfo,
)

from questions.i18n import DEFAULT_LANGUAGE, Language, Text, render

Values = TypeVarTuple("Values")

MAX_GROUP_BUTTONS = 50

_TAG = "[a-z]+"
_DATA = re.compile(rf"({_TAG})((?::-?[0-9]{{1,17}})*)")
_MAX_LABEL = 60
# About what a row holds on a phone 360 pixels wide, and what each button's edges take of it.
_ROW_CHARACTERS, _PADDING = 44, 2


class Button(NamedTuple):
    """A plain string as its label is a name or a number, which no language changes."""

    label: Text | str
    data: str | None = None
    url: str | None = None


Keyboard = Sequence[Sequence[Button]]


class Key(NamedTuple):
    """A button of a reply keyboard. It opens a Mini App, or else sends its label as a message."""

    label: Text | str
    web_app: Text | None = None


@dataclass(frozen=True)
class ReplyKeyboard:
    """Shown under a private chat's message box. One with no rows takes the last one away.

    Its message can have no inline buttons, and can never be edited.
    """

    rows: Sequence[Sequence[Key]] = ()

    def markup(self, language: Language) -> dict[str, Any]:
        def built(key: Key) -> KeyboardButton:
            web_app = WebAppInfo(key.web_app.render(language)) if key.web_app else None
            return KeyboardButton(render(key.label, language), web_app=web_app)

        if not self.rows:
            return ReplyKeyboardRemove().to_dict()
        rows = [list(map(built, row)) for row in self.rows if row]
        return ReplyKeyboardMarkup(rows, resize_keyboard=True).to_dict()


@dataclass(frozen=True)
class Action(Generic[*Values]):
    """A kind of button, and the ints, bools or IntEnums that each one carries to its handler.

    Posted buttons hold the tag and the values in order, so neither may change.
    """

    tag: str

    def __post_init__(self) -> None:
        """
        >>> Action("next_one")
        Traceback (most recent call last):
        ValueError: A button's tag must be of the letters a to z, not 'next_one'
        """
        if not re.fullmatch(_TAG, self.tag):
            raise ValueError(f"A button's tag must be of the letters a to z, not {self.tag!r}")

    def button(self, label: Text | str, *values: *Values) -> Button:
        return Button(label, ":".join([self.tag, *(f"{value:d}" for value in values)]))


def link(label: Text, url: str) -> Button:
    return Button(label, url=url)


def in_rows(buttons: Iterable[Button], across: int) -> list[list[Button]]:
    flat = list(buttons)
    return [flat[start : start + across] for start in range(0, len(flat), across)]


def reply_markup(keyboard: Keyboard, language: Language) -> dict[str, Any]:
    def built(button: Button) -> InlineKeyboardButton:
        label = render(button.label, language)[:_MAX_LABEL]
        return InlineKeyboardButton(label, url=button.url, callback_data=button.data)

    rows = [list(map(built, row)) for row in keyboard if row]
    if language.code != DEFAULT_LANGUAGE:  # The views lay their rows out for English.
        rows = [part for row in rows for part in _fitted(row)]
    return InlineKeyboardMarkup(rows).to_dict()


def fits_a_phone(labels: Sequence[str]) -> bool:
    """Telegram shares a row's width equally, and cuts what does not fit."""
    return max(map(len, labels)) <= _ROW_CHARACTERS // len(labels) - _PADDING


def _fitted(row: list[InlineKeyboardButton]) -> list[list[InlineKeyboardButton]]:
    if len(row) == 1 or fits_a_phone([button.text for button in row]):
        return [row]
    half = (len(row) + 1) // 2
    return _fitted(row[:half]) + _fitted(row[half:])


@lru_cache(maxsize=1024)  # Every reply to a card carries the card's buttons.
def parse_callback_data(data: str) -> tuple[Action[*tuple[Any, ...]] | None, tuple[int, ...]]:
    match = _DATA.fullmatch(data)
    if match is None:
        return None, ()
    return Action(match[1]), tuple(map(int, match[2].split(":")[1:]))
