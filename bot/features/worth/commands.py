"""/worth: which check would teach the most."""

from dataclasses import asdict, dataclass

from bot.features.worth import posts, views
from bot.routing import Access, Context, Router
from bot.telegram.buttons import link
from bot.telegram.html import lines
from bot.text.phrases import STALE_BUTTON, in_group
from questions.i18n import _
from questions.parsing.commands.worth import Request, names_a_question, parse_request
from questions.question import Breaks
from questions.refusal import Refusal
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


def _access(args: str) -> Access:
    return Access.MEMBER if names_a_question(args) else Access.ANYONE


@router.command("worth", _("What finding out would be worth"), _access)
def worth(ctx: Context, args: str) -> None:
    if not args:
        ctx.reply(views.usage(ctx.me, private=ctx.private))
        return
    request = parse_request(args)
    if request.question is None:
        forecast = request.typed_forecast("" if ctx.private else ctx.group.decimal)
        asked = posts.Ranking(request.comparison(*forecast), None, ctx.topic_id)
        ctx.send(posts.ranking.message(ctx.chat, asked))
        return
    question = lifecycle.numbered(ctx.db, ctx.group, request.question)
    if question.state == State.VOIDED:
        raise Refusal("#{number} was voided.", number=question.number)
    if question.state != State.OPEN:
        if not question.crowd:
            raise Refusal(views.no_crowd(question.number))
        _rank(ctx, request, question, tuple(question.crowd), own=False)
    elif ctx.private or ctx.player.reachable:
        _rank_own_forecast(ctx, request, question)
    else:
        ctx.require_identity()
        # Telegram lets a bot write first only once the player has opened their chat with it.
        kept = [[WorthInPrivate.__name__, asdict(WorthInPrivate(ctx.group.id, args))]]
        offer_id = conversations.make_offer(ctx.db, ctx.player.id, ctx.player.id, kept, ctx.now)
        ctx.reply(views.OPEN_IN_PRIVATE, [[link(_("Show me"), ctx.me.link(f"worth{offer_id}"))]])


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
            raise Refusal(views.no_forecast(question.number))
        _rank(ctx, request, question, forecast.breaks, own=True)
    except Refusal as refusal:
        ctx.send_dm(ctx.player.id, lines(in_group(ctx.group), refusal.reason))
    if not ctx.private:
        ctx.reply(views.SENT_IN_PRIVATE)


def _rank(ctx: Context, request: Request, question: Question, breaks: Breaks, *, own: bool) -> None:
    private = own or ctx.private
    chat = private_chat(ctx.player.id) if private else ctx.chat
    source = views.Source(question.number, question.text, own, ctx.group.title if private else None)
    comparison = request.comparison(breaks, question.spec, ctx.group.notation(question))
    topic_id = ctx.topic_id if chat == ctx.chat else None
    ctx.send(posts.ranking.message(chat, posts.Ranking(comparison, source, topic_id)))
