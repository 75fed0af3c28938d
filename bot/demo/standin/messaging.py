"""The Bot API methods that send, edit, delete, react and answer."""

from io import BytesIO
from typing import NamedTuple

from bot.demo.standin import access, to_json
from bot.demo.standin.entities import check_entities
from bot.demo.standin.errors import bad_request
from bot.demo.standin.keyboards import checked_keyboard
from bot.demo.standin.links import start_link
from bot.demo.standin.markup import formatted
from bot.demo.standin.model import Chat, Document, Json, Message
from bot.demo.standin.state import World

MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_TAP_ANSWER = 200
TAP_LIFETIME = 15
DELETABLE_FOR = 48 * 3600
REACTIONS = frozenset(
    "❤👍👎🔥🥰👏😁🤔🤯😱🤬😢🎉🤩🤮💩🙏👌🕊🤡🥱🥴😍🐳🌚🌭💯🤣⚡🍌🏆💔🤨😐🍓"
    "🍾💋🖕😈😴😭🤓👻👀🎃🙈😇😨🤝✍🤗🫡🎅🎄☃💅🤪🗿🆒💘🙉🦄😘💊🙊😎👾🤷😡"
) | {"❤\u200d🔥", "👨\u200d💻", "🤷\u200d♂", "🤷\u200d♀"}


class Content(NamedTuple):
    text: str
    html: str
    entities: list[Json]


def send_message(world: World, params: Json) -> Json:
    chat = access.writable_chat(world, params, "text messages")
    return to_json.message(_post(world, chat, params, _text(world, params)))


def send_photo(world: World, params: Json) -> Json:
    chat = access.writable_chat(world, params, "photos")
    file = _file(world, params, params.get("photo"), "photo")
    size = _photo_size(file)
    message = _post(world, chat, params, _caption(world, params))
    _attach_photo(world, message, file, size)
    return to_json.message(message)


def send_document(world: World, params: Json) -> Json:
    chat = access.writable_chat(world, params, "documents")
    file = _file(world, params, params.get("document"), "document")
    message = _post(world, chat, params, _caption(world, params))
    world.attach_document(message, file)
    return to_json.message(message)


def edit_message_text(world: World, params: Json) -> Json:
    message = _own_message(world, params)
    if message.attachment:
        raise bad_request("there is no text in the message to edit")
    return to_json.message(_revise(world, message, params, _text(world, params)))


def edit_message_caption(world: World, params: Json) -> Json:
    message = _own_message(world, params)
    if not message.attachment:
        raise bad_request("there is no caption in the message to edit")
    return to_json.message(_revise(world, message, params, _caption(world, params)))


def edit_message_reply_markup(world: World, params: Json) -> Json:
    message = _own_message(world, params)
    content = Content(message.text, message.html, message.entities)
    return to_json.message(_revise(world, message, params, content))


def edit_message_media(world: World, params: Json) -> Json:
    message = _own_message(world, params)
    media = params.get("media") or {}
    file = _file(world, params, media.get("media"), "media")
    size = _photo_size(file) if media.get("type") == "photo" else None
    new_file = file != message.document and file.data != message.photo
    _revise(world, message, params, _caption(world, media), new_file=new_file)
    if size:
        _attach_photo(world, message, file, size)
    else:
        world.attach_document(message, file)
    return to_json.message(message)


def delete_message(world: World, params: Json) -> bool:
    message = access.target_message(world, params, "delete")
    chat, standing = message.chat, message.chat.member(world.bot)
    moderates = standing.admin if chat.type == "group" else standing.can_delete
    if not (message.sender is world.bot or chat.type == "private" or moderates):
        raise bad_request("message can't be deleted")
    if world.now() - message.date >= DELETABLE_FOR:
        raise bad_request("message can't be deleted for everyone")
    message.deleted = True
    return True


def set_message_reaction(world: World, params: Json) -> bool:
    message = access.target_message(world, params, "react")
    emoji = [reaction.get("emoji") for reaction in params.get("reaction", ())]
    allowed = message.chat.allowed_reactions
    if len(emoji) > 1:
        raise bad_request("REACTIONS_TOO_MANY")
    if emoji and emoji[0] not in (REACTIONS if allowed is None else allowed):
        raise bad_request("REACTION_INVALID")
    message.reaction = emoji[0] if emoji else None
    return True


def answer_callback_query(world: World, params: Json) -> bool:
    tap = world.open_taps.get(str(params.get("callback_query_id")))
    if not tap or world.now() - tap.at > TAP_LIFETIME:
        raise bad_request("query is too old and response timeout expired or query ID is invalid")
    text, url = params.get("text", ""), params.get("url")
    if len(text) > MAX_TAP_ANSWER:
        raise bad_request("MESSAGE_TOO_LONG")
    if url and not start_link(url, world.bot):
        raise bad_request("URL_INVALID")
    del world.open_taps[tap.id]
    tap.answered, tap.text, tap.url, tap.alert = True, text, url, bool(params.get("show_alert"))
    return True


def _post(world: World, chat: Chat, params: Json, content: Content) -> Message:
    keyboard = checked_keyboard(params, chat)
    reply_to = access.replied_message(chat, params)
    topic = access.open_topic(chat, params, reply_to)
    _spend(world, chat)
    message = world.append(chat, world.bot)
    message.text, message.html, message.entities = content
    message.keyboard, message.reply_to, message.topic = keyboard, reply_to, topic
    message.force_reply = bool((params.get("reply_markup") or {}).get("force_reply"))
    return message


def _revise(
    world: World, message: Message, params: Json, content: Content, *, new_file: bool = False
) -> Message:
    keyboard = checked_keyboard(params, message.chat)
    before = (message.text, message.entities, message.keyboard)
    _spend(world, message.chat)
    if not new_file and (content.text, content.entities, keyboard) == before:
        raise bad_request(
            "message is not modified: specified new message content and reply markup are "
            "exactly the same as a current content and reply markup of the message"
        )
    message.text, message.html, message.entities = content
    message.keyboard, message.edit_date = keyboard, int(world.now())
    message.edits += 1
    return message


def _spend(world: World, chat: Chat) -> None:
    if world.flood_limits:
        world.flood_limits.spend(chat.id, world.now())


def _own_message(world: World, params: Json) -> Message:
    message = access.target_message(world, params, "edit")
    if message.sender is not world.bot or (message.force_reply and not message.keyboard):
        raise bad_request("message can't be edited")
    return message


def _text(world: World, params: Json) -> Content:
    content = _content(world, params.get("text", ""), params)
    if not content.text:
        raise bad_request("message text is empty")
    if len(content.text) > MAX_TEXT:
        raise bad_request("message is too long")
    return content


def _caption(world: World, params: Json) -> Content:
    content = _content(world, params.get("caption", ""), params)
    if len(content.text) > MAX_CAPTION:
        raise bad_request("message caption is too long")
    return content


def _content(world: World, raw: str, params: Json) -> Content:
    content = Content(*formatted(raw, params.get("parse_mode")))
    if not params.get("parse_mode"):
        content.entities.extend(params.get("entities") or params.get("caption_entities") or ())
    check_entities(world, content.text, content.entities)
    return content


def _file(world: World, params: Json, given: Document | str | None, what: str) -> Document:
    if isinstance(given, str):
        attached = given.removeprefix("attach://")
        given = params.get(attached) if attached != given else world.files.get(given)
        if not isinstance(given, Document):
            raise bad_request("wrong file identifier/HTTP URL specified")
    if not given:
        raise bad_request(f"there is no {what} in the request")
    if not given.data:
        raise bad_request("file must be non-empty")
    return given


def _photo_size(file: Document) -> Json:
    from PIL import Image

    try:
        width, height = Image.open(BytesIO(file.data)).size
    except OSError:
        raise bad_request("IMAGE_PROCESS_FAILED") from None
    if width + height > 10_000 or max(width, height) > 20 * min(width, height):
        raise bad_request("PHOTO_INVALID_DIMENSIONS")
    return {"width": width, "height": height}


def _attach_photo(world: World, message: Message, file: Document, size: Json) -> None:
    message.photo, message.document = file.data, None
    message.attachment = {"photo": [world.store(file) | size]}
