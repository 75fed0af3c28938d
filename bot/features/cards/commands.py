"""A card's "How to play" and "Fixed answer" buttons."""

from bot.features.cards import views
from bot.routing import Context, Router
from bot.text.forecast_words import WORDS, KindWords
from bot.text.phrases import STALE_BUTTON

router = Router()


def _offer_help(words: KindWords) -> None:
    @router.button(words.help_button)
    def how_to_play(ctx: Context) -> None:
        ctx.alert(words.instructions)


for _words in WORDS.values():
    _offer_help(_words)


@router.button(views.PROOF)
def proof(ctx: Context, question_id: int) -> None:
    ctx.alert(views.seal(ctx.question(question_id)) or STALE_BUTTON)
