"""The game's mathematics, over whole arrays. docs/scoring.md gives the formulas."""

from questions.scoring.advice import (
    Advice,
    AdviceTable,
    Comparison,
    Record,
    Verdict,
    advice_table,
    advise,
)
from questions.scoring.assessment import Assessment, assess
from questions.scoring.coach import Stage
from questions.scoring.payoff import Payoff, PayoffTable, payoff_table
from questions.scoring.pool import crowd, crowds
from questions.scoring.rules import DEFAULT_RULE, Rule, pinball_loss, points
from questions.scoring.scale import Bools, Floats, Ints, Scales, position, value_at
from questions.scoring.standings import ranks, tenths, too_close_to_call
