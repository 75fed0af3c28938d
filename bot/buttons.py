"""Inline buttons. Their data is a tag and whole numbers, and can be forged by anyone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

Button = dict[str, Any]
Keyboard = Sequence[Sequence[Button]]

MAX_GROUP_BUTTONS = 50

_DATA = re.compile(r"([a-z]+)((?::-?[0-9]{1,17})*)")
_MAX_LABEL = 60


@dataclass(frozen=True)
class Action:
    """A kind of button. Views make its buttons; the handler registered for it gets the numbers."""

    tag: str

    def button(self, label: str, *numbers: int) -> Button:
        data = ":".join([self.tag, *(str(int(number)) for number in numbers)])
        return {"text": label[:_MAX_LABEL], "callback_data": data}


def link(label: str, url: str) -> Button:
    return {"text": label, "url": url}


def in_rows(buttons: Iterable[Button], across: int) -> list[list[Button]]:
    flat = list(buttons)
    return [flat[start : start + across] for start in range(0, len(flat), across)]


def read_data(data: str) -> tuple[Action | None, list[int]]:
    match = _DATA.fullmatch(data)
    if match is None:
        return None, []
    return Action(match[1]), [int(number) for number in match[2].split(":")[1:]]


# The buttons that more than one feature shows. The first four take a question's id.
FORECAST = Action("f")
MY_FORECAST = Action("mf")
MY_RESULT = Action("mr")
STEP_OUT = Action("out")
RANKING = Action("r")
OFFER = Action("o")
