"""Shorthand for giving forecasts in a private chat."""

WORKED = "20 35 42 48 60 95"
ECHO = "20 · 35 · 42 · 48 · 60 · 95"
SECOND = "/ask How many calls? | range 0..200 | closes 5h"


async def sends(person, *texts):
    for text in texts:
        await person.whispers(text)
    return person.private.last


async def presses(person, label):
    await person.taps(person.private.last, label)
    return person.private.last


async def edits(person, message, text):
    return await person.private.answer_to(lambda: person.tg.edit(message, text))


async def saved(person, card):
    return (await person.taps(card, "My forecast")).text


async def steps(person, card, *texts):
    """Answer the six prompts, of a card or of the first prompt that is already showing."""
    if card:
        await person.taps(card, "Forecast")
    await presses(person, "one by one")
    return await sends(person, *texts)
