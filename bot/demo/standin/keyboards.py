"""What Telegram refuses in a message's `reply_markup`, and what it makes of the rest."""

import json
from itertools import chain
from typing import NamedTuple

from bot.demo.standin.errors import bad_request
from bot.demo.standin.model import Chat, Json

MAX_BUTTONS = 100
MAX_BUTTONS_IN_ROW = 8
MAX_CALLBACK_BYTES = 64
# Telegram does not publish this limit. Its users report about 10 kB.
MAX_REPLY_KEYBOARD_BYTES = 9000
_UNPARSED = "can't parse inline keyboard button"

Rows = list[list[Json]]


class Markup(NamedTuple):
    inline: Rows
    # None leaves the chat's reply keyboard as it is, and no rows remove it.
    reply: Rows | None = None


def checked_markup(chat: Chat, params: Json) -> Markup:
    """A message has one kind. Given several, Telegram takes the first of these and says nothing."""
    markup = params.get("reply_markup") or {}
    if not isinstance(markup, dict):
        raise bad_request("can't parse reply keyboard markup JSON object")
    if chat.type == "channel" and markup.keys() - {"inline_keyboard"}:
        raise bad_request("inline keyboard expected")
    if rows := [row for row in markup.get("keyboard", ()) if row]:
        return Markup([], _reply_keyboard(chat, rows))
    if rows := [row for row in markup.get("inline_keyboard", ()) if row]:
        return Markup(_inline_keyboard(rows))
    return Markup([], [] if markup.get("remove_keyboard") else None)


def _reply_keyboard(chat: Chat, rows: Rows) -> Rows:
    if len(json.dumps(rows, ensure_ascii=False).encode()) > MAX_REPLY_KEYBOARD_BYTES:
        raise bad_request("reply markup is too long")
    for url in (button["web_app"]["url"] for button in chain(*rows) if "web_app" in button):
        if chat.type != "private":
            raise bad_request("web App buttons can be used in private chats only")
        if not url.startswith("https://"):
            raise bad_request(
                f"keyboard button Web App URL '{url}' is invalid: Only HTTPS links are allowed"
            )
    return rows


def _inline_keyboard(rows: Rows) -> Rows:
    """Only link and callback buttons are known, since the bot makes no others."""
    if sum(map(len, rows)) > MAX_BUTTONS or any(len(row) > MAX_BUTTONS_IN_ROW for row in rows):
        raise bad_request("reply markup is too long")
    for button in chain(*rows):
        url, data = button.get("url"), button.get("callback_data", "")
        if not button.get("text"):
            raise bad_request(f'{_UNPARSED}: Can\'t find field "text"')
        if not (url or data):
            raise bad_request(f"{_UNPARSED}: Text buttons are unallowed in the inline keyboard")
        if url and not url.startswith(("http://", "https://", "tg://", "t.me/")):
            raise bad_request(f"inline keyboard button URL '{url}' is invalid: Wrong HTTP URL")
        if len(data.encode()) > MAX_CALLBACK_BYTES:
            raise bad_request("BUTTON_DATA_INVALID")
    return rows
