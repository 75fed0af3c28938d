"""What Telegram accepts as an inline keyboard."""

from bot.demo.standin.errors import bad_request
from bot.demo.standin.model import Chat, Json

MAX_BUTTONS = 100
MAX_BUTTONS_IN_ROW = 8
MAX_CALLBACK_BYTES = 64
MAX_COPY_TEXT = 256


def checked_keyboard(params: Json, chat: Chat) -> list[list[Json]]:
    markup = params.get("reply_markup") or {}
    if not isinstance(markup, dict):
        raise bad_request("can't parse reply keyboard markup JSON object")
    rows = [row for row in markup.get("inline_keyboard", ()) if row]
    if sum(map(len, rows)) > MAX_BUTTONS or any(len(row) > MAX_BUTTONS_IN_ROW for row in rows):
        raise bad_request("reply markup is too long")
    for row in rows:
        for button in row:
            _check(button, chat)
    return rows


def _check(button: Json, chat: Chat) -> None:
    if not button.get("text"):
        raise bad_request("can't parse inline keyboard button: Can't find field \"text\"")
    if button.get("style") not in (None, "primary", "success", "danger"):
        raise bad_request("can't parse inline keyboard button: Invalid button style specified")
    if url := button.get("url"):
        if not url.startswith(("http://", "https://", "tg://", "t.me/")):
            raise bad_request(f"inline keyboard button URL '{url}' is invalid: Wrong HTTP URL")
    elif data := button.get("callback_data"):
        if len(data.encode()) > MAX_CALLBACK_BYTES:
            raise bad_request("BUTTON_DATA_INVALID")
    elif "copy_text" in button:
        if not 0 < len(button["copy_text"].get("text", "")) <= MAX_COPY_TEXT:
            raise bad_request("BUTTON_COPY_TEXT_INVALID")
    elif "web_app" in button:
        if chat.type != "private":
            raise bad_request("BUTTON_TYPE_INVALID")
    elif not any(key.startswith("switch_inline_query") for key in button):
        raise bad_request(
            "can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard"
        )
