"""/worth: which check would teach the most."""

from typing import Any

from pydantic import TypeAdapter

from bot import calls
from bot.buttons import link
from bot.html import Html, html, lines
from bot.letters import Lane, Scene, composer
from bot.routes import choice, command, start_link
from bot.turn import Access, Turn
from bot.views import guidance
from bot.views import worth as views
from bot.views.phrases import BRIEF, heading, in_group
from questions.experiments.comparison import Comparison
from questions.experiments.request import Request, names_a_question
from questions.question import Breaks
from questions.refusal import Refusal
from storage import conversations, forecasts, lifecycle
from storage.tables.play import Question, State

_COMPARISON = TypeAdapter(Comparison)
_WORTH = "worth"


def _access(args: str) -> Access:
    return Access.MEMBER if names_a_question(args) else Access.ANYONE


@command(_WORTH, "What finding out would be worth", _access)
def worth(turn: Turn, args: str) -> None:
    if not args:
        turn.reply(views.usage(turn.me, private=turn.private))
        return
    request = Request.read(args)
    if request.question is None:
        comparison = request.about(*request.stand_in("" if turn.private else turn.group.decimal))
        _answer(turn, turn.chat_id, html("🔎 <b>Your six numbers:</b>"), comparison, "")
        return
    question = lifecycle.numbered(turn.db, turn.group, request.question)
    if question.state == State.VOIDED:
        raise Refusal(f"#{question.number} was voided.")
    if question.state != State.OPEN:
        if not question.crowd:
            raise Refusal(f"#{question.number} has no crowd forecast. Send six numbers instead.")
        _on_question(turn, turn.chat_id, request, question, tuple(question.crowd), "The crowd's")
    elif turn.private or turn.player.reachable:
        _on_own_forecast(turn, request, question)
    else:
        turn.require_identity()
        # Telegram lets a bot write first only once the player has opened their chat with it.
        kept = [[_WORTH, [turn.group.id, args]]]
        offer_id = conversations.make_offer(turn.db, turn.player.id, turn.player.id, kept, turn.now)
        turn.reply(views.OPEN_IN_PRIVATE, [[link("Show me", turn.me.link(f"{_WORTH}{offer_id}"))]])


@start_link(_WORTH)
def _continue_in_private(turn: Turn, offer_id: int) -> None:
    offer = conversations.find_offer(turn.db, offer_id, turn.chat_id)
    if offer is None or offer.options[0][0] != _WORTH:
        raise Refusal(guidance.STALE_BUTTON)
    group_id, args = offer.options[0][1]
    turn.enter(group_id)
    worth(turn, args)


@choice(_WORTH)
def _forged_tap(_turn: Turn, _payload: object) -> None:
    """The offer behind a link has no button."""
    raise Refusal(guidance.STALE_BUTTON)


def _on_own_forecast(turn: Turn, request: Request, question: Question) -> None:
    """The group gets the same words whatever the forecast is, and whether there is one."""
    player_id = turn.player.id
    try:
        own = forecasts.standing(turn.db, question, player_id)
        if own is None:
            raise Refusal(views.no_forecast(question.number))
        _on_question(turn, player_id, request, question, own.breaks, "Your")
    except Refusal as refusal:
        turn.tell(player_id, lines(in_group(turn.group), str(refusal)))
    if not turn.private:
        turn.reply(views.SENT_IN_PRIVATE)


def _on_question(
    turn: Turn, chat_id: int, request: Request, question: Question, breaks: Breaks, whose: str
) -> None:
    about = lines(
        in_group(turn.group) if chat_id == turn.player.id else None,
        html("🔎 {heading}", heading=heading(question, BRIEF)),
        f"{whose} forecast:",
    )
    comparison = request.about(breaks, question.terms, turn.group.notation(question.unit))
    _answer(turn, chat_id, about, comparison, f"#{question.number} ")


def _answer(turn: Turn, chat_id: int, about: Html, comparison: Comparison, prefix: str) -> None:
    topic_id = turn.topic_id if chat_id == turn.chat_id else None
    asked = _COMPARISON.dump_python(comparison, mode="json")
    turn.send(_ranking.letter(chat_id, [about, asked, prefix, topic_id]))


@composer("worth", Lane.REPLY)
def _ranking(scene: Scene, merged: list[Any]) -> calls.Call:
    about, asked, prefix, topic_id = merged[0]
    comparison = _COMPARISON.validate_python(asked)
    try:
        ranked = comparison.ranked()
    except Refusal as refusal:
        return calls.message(html("{reason}", reason=refusal), topic_id=topic_id)
    call = calls.message(views.ranking(Html(about), comparison, ranked), topic_id=topic_id)
    rows = [
        [each.experiment.text, each.points, views.figure(comparison, each), each.worth.left_over]
        for each in ranked
    ]
    measure = "Gain, G" if comparison.against_prior else "Points gained"
    title = f"{prefix}What finding out is worth"
    call.then = [_chart.letter(scene.chat_id, [title, measure, rows, topic_id])]
    return call


@composer("worth_chart", Lane.PICTURE)
def _chart(_scene: Scene, merged: list[Any]) -> calls.Call:
    title, measure, rows, topic_id = merged[0]

    def draw() -> bytes:
        from bot.charts.worth import Row, worth_chart

        return worth_chart(title, measure, [Row(*row) for row in rows])

    return calls.photo(draw, topic_id=topic_id)
