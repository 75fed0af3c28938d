"""Shorthand for the tests of drops, the queue and feeds."""

from datetime import datetime

from sqlalchemy import select

from storage.tables import Question


async def until(game, moment):
    """Run the bot up to a time, meeting every deadline on the way as it falls due."""
    moment = datetime.fromisoformat(f"{moment}Z") if isinstance(moment, str) else moment
    while (due := await game.service.next_deadline()) and due <= moment:
        await game.wait(seconds=max(0, (due - game.clock.now()).total_seconds()))
    await game.wait(seconds=max(0, (moment - game.clock.now()).total_seconds()))


async def asked(game):
    return await game.read(lambda db: db.scalars(select(Question).order_by(Question.id)).all())


def times(questions, name="asked_at"):
    return [f"{getattr(question, name):%a %d %H:%M}" for question in questions]


async def uploads(person, content, caption="", name="pack.csv"):
    data = content.encode() if isinstance(content, str) else content
    chat = person.private
    return await chat.answer_to(
        lambda: person.tg.upload(person.user, chat.chat, name, data, caption)
    )


async def queues(person, *lines):
    preview = await person.whispers("/queue " + "\n".join(lines))
    await person.taps(preview, "Import")
    return preview


def riddles(count):
    return [f"Riddle {n}? | range 0..9000 | answer {7000 + n}" for n in range(1, count + 1)]


def results(group):
    return [post for post in group.posts if "🎯 Answer:" in post.text and "🔒" not in post.text]
