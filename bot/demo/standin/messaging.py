"""The Bot API methods that send, edit, delete, react and answer."""

from io import BytesIO

from bot.demo.standin import checks
from bot.demo.standin.errors import bad_request
from bot.demo.standin.keyboards import checked_markup
from bot.demo.standin.markup import Content, formatted, start_link
from bot.demo.standin.model import Chat, Document, Json, Message
from bot.demo.standin.state import State

MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_TAP_ANSWER = 200
TAP_LIFETIME = 15
DELETABLE_FOR = 48 * 3600
REACTIONS = frozenset(
    "❤👍👎🔥🥰👏😁🤔🤯😱🤬😢🎉🤩🤮💩🙏👌🕊🤡🥱🥴😍🐳🌚🌭💯🤣⚡🍌🏆💔🤨😐🍓"
    "🍾💋🖕😈😴😭🤓👻👀🎃🙈😇😨🤝✍🤗🫡🎅🎄☃💅🤪🗿🆒💘🙉🦄😘💊🙊😎👾🤷😡"
) | {"❤\u200d🔥", "👨\u200d💻", "🤷\u200d♂", "🤷\u200d♀"}


def send_message(state: State, params: Json) -> Json:
    chat = checks.writable_chat(state, params, "text messages")
    return _post(state, chat, params, _text(state, params)).json()


def send_photo(state: State, params: Json) -> Json:
    chat = checks.writable_chat(state, params, "photos")
    file = _file(params, "photo")
    size = _photo_size(file)
    message = _post(state, chat, params, _caption(state, params))
    _attach_photo(state, message, file, size)
    return message.json()


def send_document(state: State, params: Json) -> Json:
    chat = checks.writable_chat(state, params, "documents")
    file = _file(params, "document")
    message = _post(state, chat, params, _caption(state, params))
    state.attach_document(message, file)
    return message.json()


def edit_message_text(state: State, params: Json) -> Json:
    message = _own_message(state, params)
    if message.attachment:
        raise bad_request("there is no text in the message to edit")
    return _revise(state, message, params, _text(state, params)).json()


def edit_message_caption(state: State, params: Json) -> Json:
    message = _own_message(state, params)
    if not message.attachment:
        raise bad_request("there is no caption in the message to edit")
    return _revise(state, message, params, _caption(state, params)).json()


def edit_message_reply_markup(state: State, params: Json) -> Json:
    message = _own_message(state, params)
    content = Content(message.text, message.html, message.entities)
    return _revise(state, message, params, content).json()


def edit_message_media(state: State, params: Json) -> Json:
    message = _own_message(state, params)
    media = params.get("media") or {}
    file = _file(params, str(media.get("media")).removeprefix("attach://"))
    size = _photo_size(file)
    _revise(state, message, params, _caption(state, media), new_file=file.data != message.photo)
    _attach_photo(state, message, file, size)
    return message.json()


def delete_message(state: State, params: Json) -> bool:
    message = checks.target_message(state, params, "delete")
    chat, membership = message.chat, message.chat.member(state.bot)
    moderates = membership.admin if chat.type == "group" else membership.can_delete
    if not (message.sender is state.bot or chat.type == "private" or moderates):
        raise bad_request("message can't be deleted")
    if state.now() - message.date >= DELETABLE_FOR:
        raise bad_request("message can't be deleted for everyone")
    message.deleted = True
    return True


def set_message_reaction(state: State, params: Json) -> bool:
    message = checks.target_message(state, params, "react")
    emoji = [reaction.get("emoji") for reaction in params.get("reaction", ())]
    allowed = message.chat.allowed_reactions
    if len(emoji) > 1:
        raise bad_request("REACTIONS_TOO_MANY")
    if emoji and emoji[0] not in (REACTIONS if allowed is None else allowed):
        raise bad_request("REACTION_INVALID")
    message.reaction = emoji[0] if emoji else None
    return True


def answer_callback_query(state: State, params: Json) -> bool:
    tap = state.open_taps.get(str(params.get("callback_query_id")))
    if not tap or state.now() - tap.at > TAP_LIFETIME:
        raise bad_request("query is too old and response timeout expired or query ID is invalid")
    text, url = params.get("text", ""), params.get("url")
    if len(text) > MAX_TAP_ANSWER:
        raise bad_request("MESSAGE_TOO_LONG")
    if url and not start_link(url, state.bot):
        raise bad_request("URL_INVALID")
    del state.open_taps[tap.id]
    tap.answered, tap.text, tap.url, tap.alert = True, text, url, bool(params.get("show_alert"))
    return True


def _post(state: State, chat: Chat, params: Json, content: Content) -> Message:
    markup = checked_markup(chat, params)
    reply_to = checks.replied_message(chat, params)
    topic = checks.open_topic(chat, params, reply_to)
    _count_send(state, chat)
    message = state.append(chat, state.bot)
    message.text, message.html, message.entities = content
    message.keyboard, message.reply_keyboard = markup
    message.reply_to, message.topic = reply_to, topic
    state.copy_to_discussion(message)
    return message


def _revise(
    state: State, message: Message, params: Json, content: Content, *, new_file: bool = False
) -> Message:
    keyboard, reply_keyboard = checked_markup(message.chat, params)
    if reply_keyboard is not None:
        raise bad_request("inline keyboard expected")
    before = (message.text, message.entities, message.keyboard)
    _count_send(state, message.chat)
    if not new_file and (content.text, content.entities, keyboard) == before:
        raise bad_request(
            "message is not modified: specified new message content and reply markup are "
            "exactly the same as a current content and reply markup of the message"
        )
    message.text, message.html, message.entities = content
    message.keyboard, message.edit_date = keyboard, int(state.now())
    message.edits += 1
    return message


def _count_send(state: State, chat: Chat) -> None:
    if state.flood_limits:
        state.flood_limits.spend(chat.id, state.now())


def _own_message(state: State, params: Json) -> Message:
    message = checks.target_message(state, params, "edit")
    lost_right = message.chat.member(state.bot).can_post is False
    if message.sender is not state.bot or message.reply_keyboard is not None or lost_right:
        raise bad_request("message can't be edited")
    return message


def _text(state: State, params: Json) -> Content:
    content = _content(state, params.get("text", ""), params)
    if not content.text:
        raise bad_request("message text is empty")
    if len(content.text) > MAX_TEXT:
        raise bad_request("message is too long")
    return content


def _caption(state: State, params: Json) -> Content:
    content = _content(state, params.get("caption", ""), params)
    if len(content.text) > MAX_CAPTION:
        raise bad_request("message caption is too long")
    return content


def _content(state: State, raw: str, params: Json) -> Content:
    content = formatted(raw, params.get("parse_mode"))
    if not params.get("parse_mode"):
        content.entities.extend(params.get("entities") or ())
    checks.check_entities(state, content.text, content.entities)
    return content


def _file(params: Json, name: str) -> Document:
    """An upload. The bot never sends a file by its id or URL."""
    if not isinstance(given := params.get(name), Document):
        raise bad_request(f"there is no {name} in the request")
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


def _attach_photo(state: State, message: Message, file: Document, size: Json) -> None:
    message.photo, message.document = file.data, None
    message.attachment = {"photo": [state.store(file) | size]}
