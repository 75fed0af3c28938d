"""What one player's app would show, as JSON for the page, with a hint at what to do next."""

import re
from dataclasses import asdict, dataclass

from bot.demo.scenario import Scenario, button_data, is_open_card
from bot.demo.standin import Chat, Message, Telegram, User
from bot.demo.standin.model import Json
from bot.features.cards.views import PROOF
from bot.text.shared_buttons import MY_FORECAST, MY_RESULT
from questions.i18n import Language, Text, _, ngettext, render, sentences

SHOWN_MESSAGES = 300
_ASK = _("/ask Friday’s queue? | range 0..200 | closes 2h")


def snapshot(scenario: Scenario, me: User) -> Json:
    tg = scenario.tg
    chats = scenario.chats(me)
    return {
        "now": tg.now(),
        "bot": tg.bot.username,
        "seats": {seat: user.name for seat, user in scenario.seats.items()},
        "chats": {name: _chat(scenario, chat, me) for name, chat in chats.items()},
    }


def _chat(scenario: Scenario, chat: Chat, me: User) -> Json:
    tg, private = scenario.tg, chat.type == "private"
    recent = (m for m in chat.messages[-SHOWN_MESSAGES:] if not m.deleted)
    shown = (m for m in recent if not m.service or "web_app_data" in m.service)
    subtitle = _("bot") if private else ngettext("{n} member", "{n} members", len(chat.members))
    if chat is scenario.channel:
        subtitle = ngettext("{n} subscriber", "{n} subscribers", len(chat.members))
    return {
        "title": tg.bot.name if private else chat.title,
        "subtitle": subtitle.render(scenario.language),
        "about": tg.description.get(me.language) or tg.description.get("") if private else "",
        "hint": _hint(scenario, me, chat).json(scenario.language),
        "readUpTo": scenario.opening_card.id - 1 if chat is scenario.group else 0,
        "menu": _menu(tg, chat, me),
        "keyboard": [[asdict(key) for key in row] for row in chat.reply_keyboard],
        "messages": [_message(tg, message, me) for message in shown],
    }


def _menu(tg: Telegram, chat: Chat, me: User) -> list[Json]:
    if chat.type == "channel":
        return []
    scopes = ["all_private_chats" if chat.type == "private" else "all_group_chats", "default"]
    if chat.member(me).admin:
        scopes.insert(0, "all_chat_administrators")
    menus = tg.menus[""] | tg.menus[me.language]
    return next((menus[scope] for scope in scopes if scope in menus), [])


def _message(tg: Telegram, message: Message, me: User) -> Json:
    quoted = message.reply_to
    return {
        "id": message.id,
        "sender": message.chat.title if message.chat.type == "channel" else message.sender.name,
        "mine": message.sender is me,
        "fromBot": message.sender is tg.bot,
        "date": message.date,
        "edited": bool(message.edits) and message.sender is not tg.bot,
        # An app hides what a link adds to /start.
        "text": "/start" if message.text.startswith("/start ") else message.text,
        "sentFrom": message.service.get("web_app_data", {}).get("button_text"),
        "entities": message.entities,
        "rows": [[asdict(button) for button in row] for row in message.rows],
        "reaction": message.reaction,
        "quote": quoted
        and not quoted.deleted
        and {"id": quoted.id, "sender": quoted.sender.name, "text": quoted.text[:120]},
        "photo": message.attachment["photo"][0] if message.photo else None,
        "document": message.attachment.get("document"),
    }


@dataclass(frozen=True)
class Hint:
    text: Text
    example: Text | str = ""  # a tap puts it in the message box
    skip: bool = False  # points at the skip button

    def json(self, language: Language) -> Json:
        text, example = (render(each, language) for each in (self.text, self.example))
        return {"text": text, "example": example, "skip": self.skip}


def _hint(scenario: Scenario, me: User, chat: Chat) -> Hint:
    if chat is scenario.channel:
        return _in_the_channel(chat, me)
    if not is_open_card(scenario.opening_card):
        return _after_the_first_result(scenario, me, chat)
    private = scenario.tg.private(me).messages
    receipt = any(button_data(message, MY_FORECAST) for message in private)
    if receipt or any(m.reaction and m.sender is me for m in scenario.group.messages):
        return Hint(_("3 of 3 · You’re in. Skip to the deadline to see how you did."), skip=True)
    if chat is scenario.group or not any(m.text.startswith("/start ") for m in private):
        return Hint(
            _("1 of 3 · Tap Forecast in the group. A range, like 150-220, is all it takes.")
        )
    return Hint(_("2 of 3 · Tap Sliders, or send a low and a high guess, such as"), "150-220")


def _in_the_channel(channel: Chat, me: User) -> Hint:
    if not channel.member(me).admin:
        return Hint(_("Tap a question to play under a made-up name. Its post becomes its result."))
    if any(map(is_open_card, channel.messages)):
        return Hint(
            _("Tap a question to play, then skip ahead. You run the game in private."), skip=True
        )
    return Hint(_("You run this game in the private chat, with /resolve, /ask, /drops and /quiz."))


def _after_the_first_result(scenario: Scenario, me: User, chat: Chat) -> Hint:
    if chat is not scenario.group:
        return Hint(_("The ranking is in the group. Play on with"), "/practice")
    if not chat.member(me).admin:
        return Hint(_("Members forecast; organisers also ask and resolve. Try"), "/ranking")
    cards = (m for m in reversed(chat.messages) if button_data(m, MY_FORECAST))
    newest = next(cards, scenario.opening_card)
    unresolved = not button_data(newest, MY_RESULT)
    resolves_itself = _("Forecast it, then skip ahead: it resolves itself.")
    if "📡" in newest.text:
        made_up = _("The demo makes up its feed readings.")
        if unresolved:
            return Hint(sentences(resolves_itself, made_up), skip=True)
        return Hint(sentences(made_up, _("Now ask your own:")), _ASK)
    if unresolved and button_data(newest, PROOF):
        return Hint(resolves_itself, skip=True)
    if unresolved and (number := re.search(r"#(\d+)", newest.text)):
        return Hint(_("Forecast it, then give the answer:"), f"/resolve {number[1]} 44")
    if newest is not scenario.opening_card:
        return Hint(_("Now play the others in a live quiz. Tap Join, then Start:"), "/quiz 3 60s")
    return Hint(_("Now ask your own:"), _ASK)
