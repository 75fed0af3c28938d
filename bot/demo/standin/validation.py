"""What Telegram refuses in a keyboard, and in entities that parsed well."""

from itertools import chain

from bot.demo.standin import to_json
from bot.demo.standin.errors import bad_request
from bot.demo.standin.markup import utf16_length
from bot.demo.standin.model import Json
from bot.demo.standin.state import State

MAX_BUTTONS = 100
MAX_BUTTONS_IN_ROW = 8
MAX_CALLBACK_BYTES = 64
MAX_FORMATTED_DATE = 31
MAX_PLAIN_DATE = 127
DATE_HORIZON = 1098 * 86400
# Telegram does not publish this limit, so the figure is a guess.
MAX_LINK_BYTES = 9000
_MENTION = "tg://user?id="
_UNPARSED = "can't parse inline keyboard button"


def check_entities(state: State, text: str, entities: list[Json]) -> None:
    """Also turns each link to a user into a mention."""
    end = utf16_length(text)
    if sum(len(entity.get("url", "").encode()) for entity in entities) > MAX_LINK_BYTES:
        raise bad_request("ENTITIES_TOO_LONG")
    for entity in entities:
        if not 0 <= entity["offset"] < entity["offset"] + entity["length"] <= end:
            raise bad_request("ENTITY_BOUNDS_INVALID")
        if entity["type"] == "date_time":
            longest = MAX_FORMATTED_DATE if entity.get("date_time_format") else MAX_PLAIN_DATE
            if entity["length"] > longest:
                raise bad_request("ENTITY_DATE_TOO_LONG")
            if not 0 <= entity["unix_time"] <= state.now() + DATE_HORIZON:
                raise bad_request("ENTITY_DATE_INVALID")
        elif entity.get("url", "").startswith(_MENTION):
            user_id = entity.pop("url").removeprefix(_MENTION)
            if not (user_id.isdecimal() and (user := state.users.get(int(user_id)))):
                raise bad_request("ENTITY_MENTION_USER_INVALID")
            entity |= {"type": "text_mention", "user": to_json.user(user)}


def checked_keyboard(params: Json) -> list[list[Json]]:
    """Only link and callback buttons are known, since the bot makes no others."""
    markup = params.get("reply_markup") or {}
    if not isinstance(markup, dict):
        raise bad_request("can't parse reply keyboard markup JSON object")
    rows = [row for row in markup.get("inline_keyboard", ()) if row]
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
