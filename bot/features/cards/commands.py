"""The buttons behind which a card keeps its small print."""

from bot.features.cards import views
from bot.routing import Context, Router
from bot.text.forecast_words import DateWords, NumberWords
from bot.text.phrases import STALE_BUTTON
from questions.question import Kind

router = Router()


@router.button(views.HOW[Kind.NUMBER])
def how_to_play(ctx: Context) -> None:
    ctx.alert(NumberWords.instructions)


@router.button(views.HOW[Kind.DATE])
def how_to_give_dates(ctx: Context) -> None:
    ctx.alert(DateWords.instructions)


@router.button(views.HOW[Kind.YES_NO])
def how_to_give_chances(ctx: Context) -> None:
    ctx.alert(views.CHANCE_INSTRUCTIONS)


@router.button(views.PROOF)
def proof(ctx: Context, question_id: int) -> None:
    seal = views.seal(ctx.question(question_id))
    ctx.alert(seal or STALE_BUTTON)
