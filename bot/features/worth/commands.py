"""/worth: which check would teach the most."""

from typing import Any

from pydantic import TypeAdapter

from bot.features.worth import views
from bot.routing import Access, Context, Priority, RenderContext, Router
from bot.telegram import calls
from bot.telegram.buttons import link
from bot.telegram.html import Html, html, lines
from bot.text.phrases import BRIEF, STALE_BUTTON, heading, in_group
from questions.experiments.comparison import Comparison
from questions.i18n import Language, _
from questions.parsing.commands.worth import Request, names_a_question
from questions.question import Breaks
from questions.refusal import Refusal
from storage import lifecycle
from storage.game import forecasts
from storage.messaging import conversations
from storage.tables import Question, State, private_chat

router = Router()

_COMPARISON = TypeAdapter(Comparison)
_WORTH = "worth"


def _access(args: str) -> Access:
    return Access.MEMBER if names_a_question(args) else Access.ANYONE


@router.command(_WORTH, _("What finding out would be worth"), _access)
def worth(ctx: Context, args: str) -> None:
    if not args:
        ctx.reply(views.usage(ctx.me, private=ctx.private))
        return
    request = Request.read(args)
    if request.question is None:
        comparison = request.about(*request.stand_in("" if ctx.private else ctx.group.decimal))
        _answer(ctx, ctx.chat.id, html("🔎 <b>Your six numbers:</b>"), comparison, "")
        return
    question = lifecycle.numbered(ctx.db, ctx.group, request.question)
    if question.state == State.VOIDED:
        raise Refusal("#{number} was voided.", number=question.number)
    if question.state != State.OPEN:
        if not question.crowd:
            raise Refusal(
                "#{number} has no crowd forecast. Send six numbers instead.", number=question.number
            )
        _on_question(ctx, ctx.chat.id, request, question, tuple(question.crowd), "The crowd's")
    elif ctx.private or ctx.player.reachable:
        _on_own_forecast(ctx, request, question)
    else:
        ctx.require_identity()
        # Telegram lets a bot write first only once the player has opened their chat with it.
        kept = [[_WORTH, [ctx.group.id, args]]]
        offer_id = conversations.make_offer(ctx.db, ctx.player.id, ctx.player.id, kept, ctx.now)
        ctx.reply(views.OPEN_IN_PRIVATE, [[link(_("Show me"), ctx.me.link(f"{_WORTH}{offer_id}"))]])


@router.start_link(_WORTH)
def _continue_in_private(ctx: Context, offer_id: int) -> None:
    offer = conversations.find_offer(ctx.db, offer_id, ctx.chat.id)
    if offer is None or offer.options[0][0] != _WORTH:
        raise Refusal(STALE_BUTTON)
    group_id, args = offer.options[0][1]
    ctx.authorise(group_id)
    worth(ctx, args)


@router.choice(_WORTH)
def _forged_tap(_ctx: Context, _payload: object) -> None:
    """The offer behind a link has no button."""
    raise Refusal(STALE_BUTTON)


def _on_own_forecast(ctx: Context, request: Request, question: Question) -> None:
    """The group gets the same words whatever the forecast is, and whether there is one."""
    player_id = ctx.player.id
    try:
        own = forecasts.current_forecast(ctx.db, question, player_id)
        if own is None:
            raise Refusal(views.no_forecast(question.number))
        _on_question(ctx, player_id, request, question, own.breaks, "Your")
    except Refusal as refusal:
        ctx.send_dm(player_id, lines(in_group(ctx.group), str(refusal)))
    if not ctx.private:
        ctx.reply(views.SENT_IN_PRIVATE)


def _on_question(
    ctx: Context, chat_id: int, request: Request, question: Question, breaks: Breaks, whose: str
) -> None:
    about = lines(
        in_group(ctx.group) if chat_id == ctx.player.id else None,
        html("🔎 {heading}", heading=heading(question, BRIEF)),
        f"{whose} forecast:",
    )
    comparison = request.about(breaks, question.spec, ctx.group.notation(question))
    _answer(ctx, chat_id, about, comparison, f"#{question.number} ")


def _answer(ctx: Context, chat_id: int, about: Html, comparison: Comparison, prefix: str) -> None:
    topic_id = ctx.topic_id if chat_id == ctx.chat.id else None
    asked = _COMPARISON.dump_python(comparison, mode="json")
    ctx.send(
        _ranking.message(
            ctx.chat if chat_id == ctx.chat.id else private_chat(chat_id),
            [str(about), asked, prefix, topic_id],
        )
    )


@router.render_on_send("worth", Priority.REPLY)
def _ranking(ctx: RenderContext, merged: list[Any]) -> calls.Call:
    about, asked, prefix, topic_id = merged[0]
    comparison = _COMPARISON.validate_python(asked)
    try:
        ranked = comparison.ranked()
    except Refusal as refusal:
        return calls.message(refusal.reason, topic_id=topic_id)
    call = calls.message(
        views.ranking(Html(lambda _language: about), comparison, ranked), topic_id=topic_id
    )
    rows = [
        [each.experiment.text, each.points, views.figure(comparison, each), each.worth.left_over]
        for each in ranked
    ]
    measure = "Gain, G" if comparison.against_prior else "Points gained"
    title = f"{prefix}What finding out is worth"
    call.then = [_chart.message(ctx.chat, [title, measure, rows, topic_id])]
    return call


@router.render_on_send("worth_chart", Priority.PICTURE)
def _chart(_ctx: RenderContext, merged: list[Any]) -> calls.Call:
    title, measure, rows, topic_id = merged[0]

    def draw(_language: Language) -> bytes:
        from bot.features.worth.chart import Row, worth_chart

        return worth_chart(title, measure, [Row(*row) for row in rows])

    return calls.photo(draw, topic_id=topic_id)
