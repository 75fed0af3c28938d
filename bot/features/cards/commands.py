"""The buttons behind which a card keeps its small print."""

from bot.features.cards import views
from bot.routing import Context, Router
from bot.text.phrases import STALE_BUTTON

router = Router()


@router.button(views.HOW)
def how_to_play(ctx: Context) -> None:
    ctx.alert(views.INSTRUCTIONS)


@router.button(views.HOW_CHANCES)
def how_to_give_chances(ctx: Context) -> None:
    ctx.alert(views.CHANCE_INSTRUCTIONS)


@router.button(views.PROOF)
def proof(ctx: Context, question_id: int) -> None:
    seal = views.seal(ctx.question(question_id))
    ctx.alert(seal or STALE_BUTTON)
