"""Sending, editing and removing each kind of message in a real chat, for a made-up question."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from telegram.error import ChatMigrated, Forbidden, NetworkError, RetryAfter, TelegramError

from bot.clock import Clock
from bot.delivery import failures
from bot.delivery.failures import Failure
from bot.doctor.finding import CHECK_NETWORK, Finding, Verdict, fail, ok, warn
from bot.features.cards import views as cards_views
from bot.features.forecasting import slider_views
from bot.features.help.views import greeting, help_page, welcome
from bot.features.results import views as results_views
from bot.retry import SLOW
from bot.telegram import calls
from bot.telegram.calls import Call
from bot.telegram.client import REFUSED, Api, Identity
from bot.telegram.html import html
from bot.text.phrases import mention
from questions.files.export import ExportRow, forecast_csv
from questions.i18n import ENGLISH
from questions.notation import Notation
from questions.question import MAX_TEXT, ScoringSpec
from storage.scores.question_scores import Score
from storage.tables import Group, Question, Season, State, TargetKey

ANSWER = 44.0
_TEXT = "This is a test, which will be removed. How long is the queue?"
_SPEC, _BREAKS = ScoringSpec(0, 200), (20.0, 35.0, 42.0, 48.0, 60.0, 95.0)
_SCORE = Score("Sample", 85.0, True)
# A chat takes about one message or edit a second.
PAUSE = 1.1

_LET_IN = "Check the id. Add the bot to that group, or press Start in that private chat."
_REMEDIES = {
    Failure.TRANSIENT: CHECK_NETWORK,
    Failure.MUTED: "Allow the bot to send this in the group's permissions.",
    Failure.NO_TOPIC: "Reopen the group's General topic, or try another chat.",
    Failure.SHUT_OUT: _LET_IN,
}


class Sample(NamedTuple):
    kind: str
    post: Call
    edits: Callable[[int], Sequence[Call]]
    """Takes the id of the posted message."""


def chart(answer: float) -> bytes:
    from bot.features.results.chart import result_chart

    breaks, points = np.array(_BREAKS), np.array([_SCORE.points])
    return result_chart(_TEXT, ["Sample"], breaks, points, None, answer, _SPEC, Notation(), ENGLISH)


def _question(now: datetime, state: State, answer: float | None = None) -> Question:
    """No real question has id or number 0, so a tap or a reply reaches none."""
    ids: dict[str, Any] = dict.fromkeys(("id", "number", "group_id", "season_id"), 0)
    return Question(
        **ids,
        **asdict(_SPEC),
        text=_TEXT,
        unit="",
        source="",
        score_count=1,
        state=state,
        answer=answer,
        asked_at=now,
        closes_at=now + timedelta(days=1),
    )


def each_kind(me: Identity, now: datetime) -> list[Sample]:
    # A city's zone makes the longest text for a local time.
    group = Group(id=0, chat_id=0, title="", salt="", zone_key="Europe/Berlin")
    season = Season(id=0, group_id=0, number=0, name="", rule="quadratic", started_at=now)
    asked, resolved = _question(now, State.OPEN), _question(now, State.RESOLVED, ANSWER)
    open_card, final_card = (
        (cards_views.card(each, group, season, 1, (), None), cards_views.card_buttons(each, group))
        for each in (asked, resolved)
    )
    result, with_mention = (
        results_views.result(resolved, Notation(), [_SCORE], 0, extras, brief=False)
        for extras in ([], [mention(me.id, me.username)])
    )
    scale = (_SPEC.low, _SPEC.high, "linear", 0.0, 1.0)
    row = (0, _TEXT, _SCORE.name, *_BREAKS, ANSWER, *scale, 0, True, season.rule, _SCORE.points)
    table = forecast_csv([ExportRow._make((*row, None, None, _SPEC.kind, None))])
    caption = {"caption": "This test is over."}
    return [
        Sample(
            "card",
            calls.message(*open_card),
            lambda sent: [calls.edit(sent, *final_card), calls.remove_buttons(sent)],
        ),
        Sample("result", calls.message(result), lambda sent: [calls.edit(sent, with_mention)]),
        Sample(
            "help",
            calls.message(*welcome(me)),
            lambda sent: [calls.edit(sent, help_page(me, private=False)[0])],
        ),
        Sample(
            "photo",
            calls.photo(lambda _language: chart(ANSWER)),
            lambda sent: [calls.replace_photo(sent, lambda _language: chart(ANSWER + 1))],
        ),
        Sample(
            "document",
            calls.document("sixbreak-test.csv", table, html("This is a test.")),
            lambda sent: [Call("editMessageCaption", {"message_id": sent, **caption})],
        ),
        Sample(
            "reaction",
            calls.message(greeting(me)),
            lambda sent: [calls.reaction(sent, "👍")],
        ),
    ]


async def try_each(api: Api, me: Identity, chat_id: int) -> AsyncIterator[Finding]:
    try:
        await api.call("getChat", {"chat_id": chat_id})
    except TelegramError as error:
        remedy = _LET_IN if isinstance(error, (*REFUSED, Forbidden)) else _remedy(error)
        yield fail("chat", f"{error.message}. {remedy}")
        return
    for sample in each_kind(me, Clock().now()):
        yield await _try(api, chat_id, sample)
    # A user's id is positive, and only their chat can open a Mini App.
    if me.sliders_url and chat_id > 0:
        yield await _try(api, chat_id, _longest_sliders(me.sliders_url))


def _longest_sliders(page: str) -> Sample:
    """Telegram states no limit on a button's address, so this tries the longest question."""
    address = slider_views.address(page, TargetKey(0), "🎯" * MAX_TEXT, _SPEC, Notation(), _BREAKS)
    keyboard = slider_views.keyboard(address, ())
    call = calls.with_reply_keyboard(html("This is a test."), keyboard)
    return Sample("keyboard", call, lambda _sent: [])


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
