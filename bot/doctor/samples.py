"""One of each kind of message that the game sends, from its views of a made-up question."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from bot.features.cards import views as cards_views
from bot.features.help import views as help_views
from bot.features.results import views as results_views
from bot.telegram import calls
from bot.telegram.calls import Call
from bot.telegram.client import Identity
from bot.telegram.html import html
from bot.text.phrases import mention
from questions.files.export import ExportRow, forecast_csv
from questions.i18n import ENGLISH
from questions.notation import Notation
from questions.question import ScoringSpec
from storage.scores.question_scores import Score
from storage.tables import Group, Question, Season, State

ANSWER = 44.0
_TEXT = "This is a test, which will be removed. How long is the queue?"
_SPEC, _BREAKS = ScoringSpec(0, 200), (20.0, 35.0, 42.0, 48.0, 60.0, 95.0)
_SCORE = Score("Sample", 85.0, True)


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
        (cards_views.card(each, group, season, 1, (), None), cards_views.card_buttons(each))
        for each in (asked, resolved)
    )
    result, with_mention = (
        results_views.result(resolved, Notation(), [_SCORE], 0, extras, brief=False)
        for extras in ([], [mention(me.id, me.username)])
    )
    scale = (_SPEC.low, _SPEC.high, "linear", 0.0, 1.0)
    row = (0, _TEXT, _SCORE.name, *_BREAKS, ANSWER, *scale, 0, True, season.rule, _SCORE.points)
    table = forecast_csv([ExportRow._make(row)])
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
            calls.message(*help_views.welcome(me)),
            lambda sent: [calls.edit(sent, help_views.help_text(me, private=False))],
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
            calls.message(help_views.greeting(me)),
            lambda sent: [calls.reaction(sent, "👍")],
        ),
    ]
