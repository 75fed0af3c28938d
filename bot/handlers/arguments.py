"""Reading the arguments that several commands share."""

import re

from bot.turn import Turn
from questions.refusal import Refusal
from storage import lifecycle, seasons
from storage.tables.play import Question, Season

_NUMBERED = re.compile(r"#?\s*(\d{1,9})(?:[:.]?\s+|\s*[|=]\s*|$)[|=]?(.*)", re.DOTALL)


def question_and_rest(turn: Turn, args: str, example: str) -> tuple[Question, str]:
    """Split "3 the rest", or "#3 the rest", finding that question in the turn's group."""
    match = _NUMBERED.fullmatch(args)
    if match is None:
        raise Refusal(f"Start with the question's number, as in {example}")
    return lifecycle.numbered(turn.db, turn.group, int(match[1])), match[2].strip()


def season_named(turn: Turn, args: str) -> Season:
    """The season with this number or name; with neither, the latest."""
    wanted = args.casefold().removeprefix("season").strip(" #")
    if not args:
        return seasons.latest(turn.db, turn.group) or seasons.in_play(turn.db, turn.group, turn.now)
    every = seasons.every(turn.db, turn.group)
    for season in every:
        if args.casefold() == season.name.casefold():
            return season
    for season in every:
        if wanted == str(season.number):
            return season
    known = ", ".join(f"{season.number} ({season.name})" for season in every[:20])
    raise Refusal(f"I know no such season. There are: {known or 'none yet'}.")
