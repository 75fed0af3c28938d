"""Sending, editing and removing each sample in a real chat."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from telegram.error import ChatMigrated, Forbidden, NetworkError, RetryAfter, TelegramError

from bot.clock import Clock
from bot.delivery import failures
from bot.delivery.failures import Failure
from bot.doctor.account import CHECK_NETWORK
from bot.doctor.finding import Finding, Verdict, fail, ok, warn
from bot.doctor.samples import Sample, each_kind
from bot.retry import SLOW
from bot.telegram import calls
from bot.telegram.client import REFUSED, Api, Identity
from questions.i18n import ENGLISH

# A chat takes about one message or edit a second.
PAUSE = 1.1

_LET_IN = "Check the id. Add the bot to that group, or press Start in that private chat."
_REMEDIES = {
    Failure.TRANSIENT: CHECK_NETWORK,
    Failure.MUTED: "Allow the bot to send this in the group's permissions.",
    Failure.NO_TOPIC: "Reopen the group's General topic, or try another chat.",
    Failure.SHUT_OUT: _LET_IN,
}


async def try_each(api: Api, me: Identity, chat_id: int) -> AsyncIterator[Finding]:
    try:
        await api.call("getChat", {"chat_id": chat_id})
    except TelegramError as error:
        remedy = _LET_IN if isinstance(error, (*REFUSED, Forbidden)) else _remedy(error)
        yield fail("chat", f"{error.message}. {remedy}")
        return
    for sample in each_kind(me, Clock().now()):
        yield await _try(api, chat_id, sample)


async def _try(api: Api, chat_id: int, sample: Sample) -> Finding:
    troubles: list[Finding] = []

    async def make(call: calls.Call) -> Any:
        try:
            return await _make(api, chat_id, call)
        except TelegramError as error:
            troubles.append(_refused(sample.kind, call, error))
            return None

    if sent := await make(sample.post):
        for call in (*sample.edits(sent["message_id"]), calls.deletion(sent["message_id"])):
            await make(call)
        entities = [entity["type"] for entity in sent.get("entities", ())]
        has_time = "<tg-time" in sample.post.in_language(ENGLISH).params.get("text", "")
        if has_time and "date_time" not in entities:
            text = "Its time came back as plain text. Update the server at TELEGRAM_API_URL."
            troubles.append(warn(sample.kind, text))
    fine = ok(sample.kind, "It was sent, changed and removed.")
    return max(troubles, key=lambda each: each.verdict is Verdict.FAIL, default=fine)


async def _make(api: Api, chat_id: int, call: calls.Call) -> Any:
    call = call.in_language(ENGLISH)
    if call.picture:
        call = calls.with_picture(call, call.picture(ENGLISH))
    params, sends = {**call.params, "chat_id": chat_id}, call.method.startswith("send")
    if sends:
        params["disable_notification"] = True
    if sends or call.is_edit:
        await asyncio.sleep(PAUSE)
    try:
        result = await api.call(call.method, params)
    except RetryAfter as error:
        await asyncio.sleep(min(SLOW.wait(1, error), SLOW.longest))
        result = await api.call(call.method, params)
    if sends and not (isinstance(result, dict) and "message_id" in result):
        raise NetworkError("The answer names no message")
    return result


def _refused(kind: str, call: calls.Call, error: TelegramError) -> Finding:
    if "reaction_invalid" in error.message.lower():
        why = "This chat refuses 👍, which marks a saved forecast."
        return warn(kind, f"{why} Allow it in the chat's settings.")
    return fail(kind, f"{call.method} failed with “{error.message}”. {_remedy(error)}")


def _remedy(error: TelegramError) -> str:
    if isinstance(error, ChatMigrated):
        return f"Run this again with --chat {error.new_chat_id}."
    if isinstance(error, RetryAfter):
        return "Run this again when the chat is quieter."
    otherwise = "This may be a fault in Sixbreak, so please report this line."
    return _REMEDIES.get(failures.classify(error), otherwise)
