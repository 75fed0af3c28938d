"""The buttons and links that one feature handles and other code shows or looks for."""

import re
from enum import IntEnum

from bot.telegram.buttons import Action, Button, parse_callback_data
from bot.telegram.events import MessageReceived, UserEvent
from questions.i18n import _


class Move(IntEnum):
    """What a quiz's host can do."""

    START = 0
    PAUSE = 1
    RESUME = 2
    SKIP = 3
    END = 4


# These carry a question's id.
FORECAST = Action[int]("f")
MY_FORECAST = Action[int]("mf")
MY_RESULT = Action[int]("mr")
SHOW_CROWD = Action[int]("crowd")
STEP_OUT = Action[int]("out")
PREDICTION = Action[int]("pd")
FLAG_QUESTION = Action[int]("flq")
# Carries a practice item's id.
FLAG_ITEM = Action[int]("fli")
# A question's id, and the chance of yes in percent.
CHANCE = Action[int, int]("yn")
# A prediction's id, and after how many days to ask for its answer again.
PUT_OFF = Action[int, int]("pdl")
# Carries a group's id.
MY_RECORD = Action[int]("me")
# These carry a group's id and a season's number.
RANKING = Action[int, int]("r")
TEAM_TABLE = Action[int, int]("tt")
# The number of questions, their topic (0 is any), whether answers wait until the end, and the
# rule (0 is the default).
START_PRACTICE = Action[int, int, bool, int]("xs")
# These carry the id of a quiz's season. The second adds a move, and the id of a round or 0.
JOIN_QUIZ = Action[int]("qzj")
RUN_QUIZ = Action[int, Move, int]("qzr")

FORECAST_LINK = "q"
"""`/start q7` opens the question whose id is 7."""
CROWD_LINK, REASONS_LINK = "crowd", "why"
_QUESTION_LINK = re.compile(f"(?:{FORECAST_LINK}|{CROWD_LINK}|{REASONS_LINK})?([0-9]{{1,17}})")


def linked_question_id(event: UserEvent) -> int | None:
    command = event.command if isinstance(event, MessageReceived) else None
    link = _QUESTION_LINK.fullmatch(command.args) if command and command.name == "start" else None
    return int(link[1]) if link else None


def named_by_card(event: UserEvent) -> tuple[int, ...]:
    """The question's id, if the message replies to a card that still has its buttons."""
    card = event.message.replies_to
    buttons = map(parse_callback_data, card.button_data if card else ())
    return next((numbers for action, numbers in buttons if action == MY_FORECAST), ())


def round_controls(season_id: int, question_id: int) -> list[Button]:
    moves = {Move.PAUSE: _("Pause"), Move.SKIP: _("Skip"), Move.END: _("End")}
    hosts = (RUN_QUIZ.button(label, season_id, move, question_id) for move, label in moves.items())
    return [JOIN_QUIZ.button(_("Join"), season_id), *hosts]
