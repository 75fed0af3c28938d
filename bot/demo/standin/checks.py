"""What Telegram refuses in a call's chat, message, topic and entities."""

from bot.demo.standin.errors import bad_request, forbidden
from bot.demo.standin.markup import utf16_length
from bot.demo.standin.model import Chat, Json, Message
from bot.demo.standin.state import State

MAX_FORMATTED_DATE = 31
MAX_PLAIN_DATE = 127
DATE_HORIZON = 1098 * 86400
# Telegram does not publish this limit, so the figure is a guess.
MAX_LINK_BYTES = 9000
_MENTION = "tg://user?id="


def visible_chat(state: State, params: Json) -> Chat:
    if "chat_id" not in params:
        raise bad_request("chat_id is empty")
    chat_id = params["chat_id"]
    chat = state.chats.get(chat_id)
    if user := state.users.get(chat_id):
        if user.deactivated:
            raise forbidden("user is deactivated")
        if not chat or not user.started_bot:
            raise forbidden("bot can't initiate conversation with a user")
        return chat
    if not chat or state.bot.id not in chat.members:
        raise bad_request("chat not found")
    if chat.upgraded_to:
        raise bad_request(
            "group chat was upgraded to a supergroup chat", migrate_to_chat_id=chat.upgraded_to.id
        )
    if chat.deleted:
        raise forbidden("the group chat was deleted")
    match chat.member(state.bot).status:
        case "kicked":
            raise forbidden(f"bot was kicked from the {chat.type} chat")
        case "left":
            raise forbidden(f"bot is not a member of the {chat.type} chat")
    return chat


def reachable_chat(state: State, params: Json) -> Chat:
    chat = visible_chat(state, params)
    if chat.type == "private" and state.users[chat.id].blocked_bot:
        raise forbidden("bot was blocked by the user")
    return chat


def writable_chat(state: State, params: Json, what: str) -> Chat:
    chat = reachable_chat(state, params)
    if chat.member(state.bot).status == "restricted" or what in chat.forbids:
        raise bad_request(f"not enough rights to send {what} to the chat")
    if chat.type == "channel" and not chat.member(state.bot).can_post:
        raise bad_request("need administrator rights in the channel chat")
    if chat.send_refusal:
        raise bad_request(chat.send_refusal)
    return chat


def target_message(state: State, params: Json, verb: str) -> Message:
    chat = state.chats.get(params.get("chat_id", 0))
    if not (chat and chat.upgraded_to):
        chat = reachable_chat(state, params)
    elif verb == "react":
        # A bot can still edit and delete in an upgraded group's old chat. This refusal is a guess.
        raise bad_request("CHAT_ID_INVALID")
    if message := chat.find(params.get("message_id", 0)):
        return message
    raise bad_request(f"message to {verb} not found")


def replied_message(chat: Chat, params: Json) -> Message | None:
    reply = params.get("reply_parameters") or {}
    message = chat.find(reply.get("message_id", 0))
    if message or not reply or reply.get("allow_sending_without_reply"):
        return message
    raise bad_request("message to be replied not found")


def open_topic(chat: Chat, params: Json, reply_to: Message | None) -> int | None:
    topic: int | None = params.get("message_thread_id") or None
    if topic and not ((start := chat.find(topic)) and start.topic == topic):
        raise bad_request("message thread not found")
    if reply_to and not topic:
        topic = reply_to.topic
    if topic in chat.closed_topics:
        raise bad_request("TOPIC_CLOSED")
    return topic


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
            entity |= {"type": "text_mention", "user": user.json()}
