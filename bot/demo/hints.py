"""The line above the chat that tells a newcomer what to do next."""

import re
from dataclasses import dataclass

from bot.demo.rivals import button_data, is_open_card
from bot.demo.scenario import Scenario
from bot.demo.standin import Chat, User
from bot.text.shared_buttons import MY_FORECAST, MY_RESULT

_ASK = "/ask Friday’s queue? | range 0..200 | closes 2h"


@dataclass(frozen=True)
class Hint:
    text: str
    example: str = ""  # a tap puts it in the message box
    skip: bool = False  # points at the skip button


def hint(scenario: Scenario, me: User, chat: Chat) -> Hint:
    if not is_open_card(scenario.opening_card):
        return _after_the_first_result(scenario, me, chat)
    private = scenario.tg.private(me).messages
    receipt = any(button_data(message, MY_FORECAST) for message in private)
    if receipt or any(m.reaction and m.sender is me for m in scenario.group.messages):
        return Hint("3 of 3 · You’re in. Skip to the deadline to see how you did.", skip=True)
    if chat is scenario.group or not any(m.text.startswith("/start ") for m in private):
        return Hint("1 of 3 · Tap Forecast under the question in the group.")
    return Hint("2 of 3 · Send six rising numbers, such as", "40 130 180 220 270 370")


def _after_the_first_result(scenario: Scenario, me: User, chat: Chat) -> Hint:
    if chat is not scenario.group:
        return Hint("The ranking is in the group. Play on with", "/practice")
    if not chat.member(me).admin:
        return Hint("Members forecast; organisers also ask and resolve. Try", "/ranking")
    cards = (m for m in reversed(chat.messages) if button_data(m, MY_FORECAST))
    newest = next(cards, scenario.opening_card)
    unresolved = not button_data(newest, MY_RESULT)
    if "📡" in newest.text:
        made_up = "The demo makes up its feed readings."
        if unresolved:
            return Hint(f"Forecast it, then skip ahead: it resolves itself. {made_up}", skip=True)
        return Hint(f"{made_up} Now ask your own:", _ASK)
    if unresolved and "🔐" in newest.text:
        return Hint("Forecast it, then skip ahead: it resolves itself.", skip=True)
    if unresolved and (number := re.search(r"#(\d+)", newest.text)):
        return Hint("Forecast it, then give the answer:", f"/resolve {number[1]} 44")
    return Hint("Now ask your own:", _ASK)
