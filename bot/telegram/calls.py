"""The Bot API calls that the game makes, as data."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from html import escape
from typing import Any

from telegram import InputFile, InputMediaPhoto
from telegram.constants import CallbackQueryLimit, MessageLimit

from bot.telegram.buttons import Keyboard, ReplyKeyboard, reply_markup
from bot.telegram.html import markup, plain
from bot.telegram.models import Message
from questions.i18n import ENGLISH, Language, Text, render
from storage.messaging.outbox import OutboxMessage

MAX_ALERT = int(CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)
MAX_TEXT = int(MessageLimit.MAX_TEXT_LENGTH)
MAX_CAPTION = int(MessageLimit.CAPTION_LENGTH)

Picture = Callable[[Language], bytes]

log = logging.getLogger(__name__)


@dataclass
class Call:
    """`params` lack the chat id, which delivery adds: it can change while a message waits."""

    method: str
    params: dict[str, Any]
    # Gives the parameters that depend on the reader's language.
    wording: Callable[[Language], dict[str, Any]] | None = None
    # Drawn on the chart thread just before sending.
    picture: Picture | None = None
    # The same post without its picture, for when that is refused or would be long in coming.
    instead: "Call | None" = None
    language: Language = ENGLISH
    # Record the sent message as the card, result or chart (`role`) of these questions.
    role: str = ""
    question_ids: Sequence[int] = ()
    # The closing time that a new card states.
    shows_close: datetime | None = None
    # The questions that a private message brings up. Numbers typed under it are for them.
    mentions: Sequence[int] = ()
    # The `TargetKey` of the forecast that its reply keyboard is for.
    keyboard_for: Sequence[int] = ()
    # Messages to queue only once this call has succeeded.
    then: list[OutboxMessage] = field(default_factory=list)

    @property
    def is_edit(self) -> bool:
        return self.method.startswith("edit")

    def in_language(self, language: Language) -> "Call":
        worded = self.wording(language) if self.wording else {}
        params, instead = self.params | worded, self.instead and self.instead.in_language(language)
        return replace(self, params=params, wording=None, instead=instead, language=language)


def width(text: str) -> int:
    """In UTF-16 units, which never understates Telegram's own count."""
    return len(text.encode("utf-16-le")) // 2


def clip(text: str, limit: int) -> str:
    if width(text) <= limit:
        return text
    return text.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", "ignore").rstrip() + "…"


def _fitted(text: Text, language: Language, limit: int) -> str:
    """Views keep within the limits; should one not, a cut message beats a refused one."""
    rendered = markup(text, language)
    # Telegram counts code points, once the markup is gone.
    if len(rendered) <= limit or len(plain(rendered)) <= limit:
        return rendered
    log.warning("Cut a message of %s characters to %s", len(plain(rendered)), limit)
    return escape(clip(plain(rendered), limit))


def without_markup(call: Call) -> Call:
    """The same message, edit or caption as plain text, with its inline buttons."""
    params = dict(call.params)
    # Telegram may have refused the length of a Mini App's address, on which it states no limit.
    if "keyboard" in params.get("reply_markup", ()):
        params["reply_markup"] = ReplyKeyboard().markup(call.language)
    if params.pop("parse_mode", None):
        params |= {name: plain(params[name]) for name in ("text", "caption") if name in params}
    return replace(call, params=params)


def without_buttons(call: Call, unwanted: Callable[[str], bool]) -> Call:
    """`unwanted` is given each button's callback data."""
    params = dict(call.params)
    rows = params.pop("reply_markup", {}).get("inline_keyboard", ())
    kept = ([each for each in row if not unwanted(each.get("callback_data", ""))] for row in rows)
    if rows := [row for row in kept if row]:
        params["reply_markup"] = {"inline_keyboard": rows}
    return replace(call, params=params)


def _given(**params: object) -> dict[str, Any]:
    return {name: value for name, value in params.items() if value}


def _body(text: Text, buttons: Keyboard) -> Callable[[Language], dict[str, Any]]:
    return lambda language: _given(
        text=_fitted(text, language, MAX_TEXT),
        parse_mode="HTML",
        link_preview_options={"is_disabled": True},
        reply_markup=any(buttons) and reply_markup(buttons, language),
    )


def _caption(text: Text | None, buttons: Keyboard = ()) -> Callable[[Language], dict[str, Any]]:
    return lambda language: _given(
        caption=text and _fitted(text, language, MAX_CAPTION),
        parse_mode=text and "HTML",
        reply_markup=any(buttons) and reply_markup(buttons, language),
    )


def _placing(topic_id: int | None, reply_to: int | None, silent: bool) -> dict[str, Any]:
    quoted = reply_to and {"message_id": reply_to, "allow_sending_without_reply": True}
    return _given(message_thread_id=topic_id, reply_parameters=quoted, disable_notification=silent)


def message(
    text: Text,
    buttons: Keyboard = (),
    *,
    topic_id: int | None = None,
    reply_to: int | None = None,
    silent: bool = False,
) -> Call:
    return Call("sendMessage", _placing(topic_id, reply_to, silent), _body(text, buttons))


def with_reply_keyboard(text: Text, keyboard: ReplyKeyboard) -> Call:
    def wording(language: Language) -> dict[str, Any]:
        return _body(text, ())(language) | {"reply_markup": keyboard.markup(language)}

    return Call("sendMessage", {}, wording)


def reply(to: Message, text: Text) -> Call:
    return message(text, topic_id=to.topic_id, reply_to=to.message_id)


def edit(message_id: int, text: Text, buttons: Keyboard = ()) -> Call:
    return Call("editMessageText", {"message_id": message_id}, _body(text, buttons))


def remove_buttons(message_id: int) -> Call:
    return Call("editMessageReplyMarkup", {"message_id": message_id})


def photo(
    draw: Picture,
    caption: Text | None = None,
    buttons: Keyboard = (),
    *,
    topic_id: int | None = None,
) -> Call:
    """One with no caption follows a text, and so is silent."""
    placing = _placing(topic_id, None, silent=caption is None)
    return Call("sendPhoto", placing, _caption(caption, buttons), draw)


def replace_photo(
    message_id: int, draw: Picture, caption: Text | None = None, buttons: Keyboard = ()
) -> Call:
    return Call("editMessageMedia", {"message_id": message_id}, _caption(caption, buttons), draw)


def with_picture(call: Call, png: bytes) -> Call:
    """Complete a call whose `picture` has been drawn. An edit's caption goes inside its media."""
    params = dict(call.params)
    if call.is_edit:
        caption = {name: params.pop(name, None) for name in ("caption", "parse_mode")}
        params["media"] = InputMediaPhoto(png, filename="chart.png", **caption)
    else:
        params["photo"] = InputFile(png, filename="chart.png")
    return replace(call, params=params)


def document(name: str, content: bytes, caption: Text, *, topic_id: int | None = None) -> Call:
    params = {"document": InputFile(content, filename=name)}
    return Call("sendDocument", params | _placing(topic_id, None, silent=False), _caption(caption))


def reaction(message_id: int, emoji: str | None) -> Call:
    """None takes the bot's reaction away."""
    chosen = [{"type": "emoji", "emoji": emoji}] if emoji else []
    return Call("setMessageReaction", {"message_id": message_id, "reaction": chosen})


def deletion(message_id: int) -> Call:
    return Call("deleteMessage", {"message_id": message_id})


def tap_answer(
    tap_id: str, text: Text | None = None, *, alert: bool = False, url: str = ""
) -> Call:
    def wording(language: Language) -> dict[str, Any]:
        shown = text and clip(render(text, language), MAX_ALERT)
        return _given(text=shown, show_alert=alert, url=url)

    return Call("answerCallbackQuery", {"callback_query_id": tap_id}, wording)
