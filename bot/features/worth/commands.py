"""/worth: which check would teach the most."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

from bot.features.worth import views
from bot.routing import Access, Context, Option, Priority, RenderContext, Router
from bot.routing.commands import RunCommand
from bot.telegram import calls
from bot.telegram.buttons import link
from bot.telegram.html import html, lines
from bot.text.phrases import STALE_BUTTON, in_group
from questions.experiments.worth import Comparison
from questions.i18n import Language, _
from questions.kinds import kind_of
from questions.parsing.commands.worth import Request, names_a_question, parse_request
from questions.question import Breaks
from questions.refusal import Ambiguous, Refusal
from storage import lifecycle
from storage.game import forecasts
from storage.messaging import conversations
from storage.tables import Question, State, private_chat

router = Router()


@dataclass
class WorthInPrivate:
    """Kept as an offer that has a link in place of a button."""

    group_id: int
    args: str


class Ranking(NamedTuple):
    comparison: Comparison
    source: views.Source | None
    topic_id: int | None


def _access(args: str) -> Access:
    return Access.MEMBER if names_a_question(args) else Access.ANYONE


@router.command("worth", _("What finding out would be worth"), _access)
def worth(ctx: Context, args: str) -> None:
    if not args:
        ctx.reply(views.usage(ctx.me, private=ctx.private))
        return
    try:
        request = parse_request(args)
    except Ambiguous as unsure:
        group_id = ctx.group.id if names_a_question(args) else None
        each, whole = (RunCommand("worth", reading, group_id) for reading in unsure.readings)
        ctx.offer(unsure.reason, [Option(_("Each one"), each), Option(_("The whole check"), whole)])
        return
    if request.question is None:
        forecast = request.typed_forecast("" if ctx.private else ctx.group.decimal)
        asked = Ranking(request.comparison(*forecast), None, ctx.topic_id)
        ctx.send(_ranking.message(ctx.chat, asked))
        return
    number = request.question
    question = lifecycle.numbered(ctx.db, ctx.group, number)
    if question.state == State.VOIDED:
        raise Refusal("#{number} was voided.", number=number)
    if not kind_of(question.spec).has_range:
        raise Refusal("/worth needs a number or a date, and #{number} is yes/no.", number=number)
    if question.state != State.OPEN:
        if not question.crowd:
            raise Refusal(
                "#{number} has no crowd forecast. Send six numbers instead.", number=number
            )
        _rank(ctx, request, question, tuple(question.crowd), own=False)
    elif ctx.private or ctx.player.reachable:
        _rank_own_forecast(ctx, request, question)
    else:
        ctx.require_identity()
        # Telegram lets a bot write first only once the player has opened their chat with it.
        kept = [[WorthInPrivate.__name__, asdict(WorthInPrivate(ctx.group.id, args))]]
        offer_id = conversations.make_offer(ctx.db, ctx.player.id, ctx.player.id, kept, ctx.now)
        text = html("That rests on your sealed forecast, so I can answer only in private.")
        ctx.reply(text, [[link(_("Show me"), ctx.me.link(f"worth{offer_id}"))]])


@router.start_link("worth")
def _continue_in_private(ctx: Context, offer_id: int) -> None:
    offer = conversations.find_offer(ctx.db, offer_id, ctx.chat.id)
    if offer is None or offer.options[0][0] != WorthInPrivate.__name__:
        raise Refusal(STALE_BUTTON)
    intent = WorthInPrivate(**offer.options[0][1])
    ctx.authorise(intent.group_id)
    worth(ctx, intent.args)


def _rank_own_forecast(ctx: Context, request: Request, question: Question) -> None:
    """The group gets the same words whatever the forecast is, and whether there is one."""
    try:
        forecast = forecasts.current_forecast(ctx.db, question, ctx.player.id)
        if forecast is None:
            raise Refusal(
                "While #{number} is open I work from your own forecast, and you have not given "
                "one. Forecast it first, or send six numbers in place of the question's.",
                number=question.number,
            )
        _rank(ctx, request, question, forecast.breaks, own=True)
    except Refusal as refusal:
        ctx.send_dm(ctx.player.id, lines(in_group(ctx.group), refusal.reason))
    if not ctx.private:
        ctx.reply(html("That rests on your sealed forecast, so I have answered in private."))


def _rank(ctx: Context, request: Request, question: Question, breaks: Breaks, *, own: bool) -> None:
    private = own or ctx.private
    chat = private_chat(ctx.player.id) if private else ctx.chat
    source = views.Source(question.number, question.text, own, ctx.group.title if private else None)
    comparison = request.comparison(breaks, question.spec, ctx.group.notation(question, ctx.now))
    topic_id = ctx.topic_id if chat == ctx.chat else None
    ctx.send(_ranking.message(chat, Ranking(comparison, source, topic_id)))


@router.render_on_send("worth", Priority.REPLY)
def _ranking(ctx: RenderContext, merged: list[Ranking]) -> calls.Call:
    comparison, source, topic_id = merged[0]
    try:
        ranked = comparison.ranked()
    except Refusal as refusal:
        return calls.message(refusal.reason, topic_id=topic_id)
    call = calls.message(views.ranking(source, comparison, ranked), topic_id=topic_id)
    chart = views.chart(source, comparison, ranked, ctx.language)
    call.then = [_chart.message(ctx.chat, (chart, topic_id))]
    return call


@router.render_on_send("worth_chart", Priority.PICTURE)
def _chart(_ctx: RenderContext, merged: list[tuple[views.Chart, int | None]]) -> calls.Call:
    chart, topic_id = merged[0]

    def draw(language: Language) -> bytes:
        from bot.features.worth.chart import worth_chart

        return worth_chart(chart, language)

    return calls.photo(draw, topic_id=topic_id)
