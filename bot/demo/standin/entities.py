"""What Telegram's server refuses in entities that parsed well."""

from bot.demo.standin import to_json
from bot.demo.standin.errors import bad_request
from bot.demo.standin.markup import utf16_length
from bot.demo.standin.model import Json
from bot.demo.standin.state import World

MAX_FORMATTED_DATE = 31
MAX_PLAIN_DATE = 127
DATE_HORIZON = 1098 * 86400
# Telegram does not publish this limit, so the figure is a guess.
MAX_LINK_BYTES = 9000
_MENTION = "tg://user?id="


def check_entities(world: World, text: str, entities: list[Json]) -> None:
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
            if not 0 <= entity["unix_time"] <= world.now() + DATE_HORIZON:
                raise bad_request("ENTITY_DATE_INVALID")
        elif entity.get("url", "").startswith(_MENTION):
            user_id = entity.pop("url").removeprefix(_MENTION)
            if not (user_id.isdecimal() and (user := world.users.get(int(user_id)))):
                raise bad_request("ENTITY_MENTION_USER_INVALID")
            entity |= {"type": "text_mention", "user": to_json.user(user)}
