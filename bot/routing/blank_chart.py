"""What takes the place of a posted chart whose scores have all been taken back."""

from bot.telegram import calls
from questions.i18n import Language, _


def blank_chart(message_id: int | None, title: str) -> calls.Call | None:
    """Telegram cannot turn a photo into text, and lets a bot delete it only for two days."""

    def draw(language: Language) -> bytes:
        from bot.charts.canvas import MARGIN, Canvas

        canvas = Canvas(language)
        top = canvas.heading(title)
        canvas.text(
            MARGIN, top + 20, _("The scores in this chart were taken back.").render(language)
        )
        return canvas.png(top + 44)

    return calls.replace_photo(message_id, draw) if message_id else None
