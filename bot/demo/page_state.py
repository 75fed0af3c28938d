"""What one player's app would show, as JSON for the page."""

from dataclasses import asdict

from bot.demo.hints import hint
from bot.demo.scenario import Scenario
from bot.demo.standin import Chat, Message, Telegram, User
from bot.demo.standin.model import Json

SHOWN_MESSAGES = 300


def snapshot(scenario: Scenario, me: User) -> Json:
    tg = scenario.tg
    chats = {"group": scenario.group, "private": tg.private(me)}
    return {
        "now": tg.now(),
        "bot": tg.bot.username,
        "seats": {seat: user.name for seat, user in scenario.seats.items()},
        "chats": {name: _chat(scenario, chat, me) for name, chat in chats.items()},
    }


def _chat(scenario: Scenario, chat: Chat, me: User) -> Json:
    tg, private = scenario.tg, chat is not scenario.group
    shown = (m for m in chat.messages[-SHOWN_MESSAGES:] if not m.deleted and not m.service)
    return {
        "title": tg.bot.name if private else chat.title,
        "subtitle": "bot" if private else f"{len(chat.members)} members",
        "about": tg.description if private else "",
        "hint": asdict(hint(scenario, me, chat)),
        "readUpTo": 0 if private else scenario.opening_card.id - 1,
        "menu": _menu(tg, chat, me),
        "messages": [_message(tg, message, me) for message in shown],
    }


def _menu(tg: Telegram, chat: Chat, me: User) -> list[Json]:
    scopes = ["all_private_chats" if chat.type == "private" else "all_group_chats", "default"]
    if chat.member(me).admin:
        scopes.insert(0, "all_chat_administrators")
    return next((tg.menus[scope] for scope in scopes if scope in tg.menus), [])


def _message(tg: Telegram, message: Message, me: User) -> Json:
    quoted = message.reply_to
    return {
        "id": message.id,
        "sender": message.sender.name,
        "mine": message.sender is me,
        "fromBot": message.sender is tg.bot,
        "date": message.date,
        "edited": bool(message.edits) and message.sender is not tg.bot,
        "text": message.text,
        "entities": message.entities,
        "rows": [[asdict(button) for button in row] for row in message.rows],
        "reaction": message.reaction,
        "quote": quoted
        and not quoted.deleted
        and {"id": quoted.id, "sender": quoted.sender.name, "text": quoted.text[:120]},
        "photo": message.attachment["photo"][0] if message.photo else None,
        "document": message.attachment.get("document"),
    }
