"""How many questions each rule needs to rank players truly: python -m benchmarks.rule_study

Twelve honest, calibrated players see each answer through noise. The worst player's noise is
three times the best's, and the hardest questions are ten times as noisy as the easiest.
"""

import numpy as np

from benchmarks.markdown import print_table
from questions.question import ScoringSpec
from questions.scoring import Floats, Rule, points
from tests.support.simulated_players import NORMAL_BREAKS

CONTESTS = 500
QUESTIONS = 80
NOISE = np.geomspace(1, 3, 12)
PRIOR_DEVIATION = 25
TARGET = 0.85


def play(rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Breaks and answers, in rows ordered by contest, question and player, best player first."""
    answer = rng.normal(0, PRIOR_DEVIATION, (CONTESTS, QUESTIONS, 1))
    noise = NOISE * np.exp(rng.uniform(np.log(2), np.log(20), answer.shape))
    trust = PRIOR_DEVIATION**2 / (PRIOR_DEVIATION**2 + noise**2)
    centre, deviation = trust * rng.normal(answer, noise), noise * np.sqrt(trust)
    breaks = centre.reshape(-1, 1) + deviation.reshape(-1, 1) * NORMAL_BREAKS
    return breaks, np.broadcast_to(answer, noise.shape).ravel()


def pairs_in_order(totals: Floats) -> Floats:
    """After each question, the share of pairs of players in which the better one leads."""
    pairs = zip(*np.triu_indices(len(NOISE), 1), strict=True)
    return np.mean([(totals[..., a] > totals[..., b]).mean(axis=0) for a, b in pairs], axis=0)


def main() -> None:
    breaks, answer = play(np.random.default_rng(1974))
    shown, rows = (5, 10, 20, 40), []
    for rule in Rule:
        earned = points(rule, breaks, answer, ScoringSpec(-50, 50))
        right = pairs_in_order(earned.reshape(CONTESTS, QUESTIONS, -1).cumsum(axis=1))
        needed = np.argmax(right >= TARGET) + 1 if right.max() >= TARGET else f"over {QUESTIONS}"
        rows.append([f"`{rule}`", *(f"{right[n - 1]:.0%}" for n in shown), needed])
    print_table(["Rule", *(f"After {n}" for n in shown), f"Questions to {TARGET:.0%}"], rows)


if __name__ == "__main__":
    main()
