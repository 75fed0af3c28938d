"""The ranking and its chart, which take too long to compute while the database is locked."""

from typing import NamedTuple

from bot.features.worth import views
from bot.routing import Priority, RenderContext, Router
from bot.telegram import calls
from questions.experiments.worth import Comparison
from questions.i18n import Language
from questions.refusal import Refusal

router = Router()


class Ranking(NamedTuple):
    comparison: Comparison
    source: views.Source | None
    topic_id: int | None


@router.render_on_send("worth", Priority.REPLY)
def ranking(ctx: RenderContext, merged: list[Ranking]) -> calls.Call:
    comparison, source, topic_id = merged[0]
    try:
        ranked = comparison.ranked()
    except Refusal as refusal:
        return calls.message(refusal.reason, topic_id=topic_id)
    call = calls.message(views.ranking(source, comparison, ranked), topic_id=topic_id)
    call.then = [_chart.message(ctx.chat, (views.chart(source, comparison, ranked), topic_id))]
    return call


@router.render_on_send("worth_chart", Priority.PICTURE)
def _chart(_ctx: RenderContext, merged: list[tuple[views.Chart, int | None]]) -> calls.Call:
    chart, topic_id = merged[0]

    def draw(language: Language) -> bytes:
        from bot.features.worth.chart import worth_chart

        return worth_chart(chart, language)

    return calls.photo(draw, topic_id=topic_id)
