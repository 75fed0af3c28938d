"""The bot that one would write by the book: stock polling, an ORM commit and a reply per update.

It shares Sixbreak's database settings, so a commit is just as durable, and checks next to nothing.
"""

import os

from sqlalchemy import JSON, BigInteger
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
from telegram import Update
from telegram.ext import Application, CommandHandler, MessageHandler, filters

from storage.engine.database import connect


class Base(DeclarativeBase):
    pass


class Forecast(Base):
    __tablename__ = "forecast"

    id: Mapped[int] = mapped_column(primary_key=True)
    chat_id: Mapped[int] = mapped_column(BigInteger)
    card_id: Mapped[int] = mapped_column(BigInteger)
    player_id: Mapped[int] = mapped_column(BigInteger)
    breaks: Mapped[list[float]] = mapped_column(JSON)


def main() -> None:
    engine = connect(os.environ["DATABASE_URL"])
    Base.metadata.create_all(engine)

    async def post(update: Update, _context: object) -> None:
        await update.message.reply_text("Reply with six numbers.")

    async def save(update: Update, _context: object) -> None:
        message = update.message
        with Session(engine) as db, db.begin():
            db.add(
                Forecast(
                    chat_id=message.chat_id,
                    card_id=message.reply_to_message.id,
                    player_id=message.from_user.id,
                    breaks=[float(word) for word in message.text.split()],
                )
            )
        await message.reply_text("Saved.")

    builder = Application.builder().token(os.environ["TELEGRAM_BOT_TOKEN"])
    application = builder.base_url(os.environ["TELEGRAM_API_URL"] + "/bot").build()
    application.add_handler(CommandHandler(["help", "ask"], post))
    application.add_handler(MessageHandler(filters.REPLY & filters.TEXT, save))
    application.run_polling()


if __name__ == "__main__":
    main()
