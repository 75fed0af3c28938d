"""Points and the scoring rules, in words."""

from questions.scoring import Rule, tenths

_SUMMARIES = {
    Rule.QUADRATIC: (
        "You earn most when the answer lands between two of your numbers that are close "
        "together, and lose points when it lands outside all six."
    ),
    Rule.SPHERICAL: (
        "You earn most when the answer lands between two of your numbers that are close "
        "together, and a miss never costs more than 50."
    ),
    Rule.LOGARITHMIC: (
        "You earn more the likelier you made the answer, and an answer outside all six of "
        "your numbers costs a lot."
    ),
    Rule.CRPS: (
        "You earn more the closer your whole forecast lies to the answer, so near misses count."
    ),
    Rule.PERCENTILE: (
        "Each of your six numbers is a bet, and you earn more the closer they lie to the "
        "answer, so near misses count."
    ),
}

_EXTREMES = {
    Rule.QUADRATIC: "at best about +720 and at worst about -490",
    Rule.SPHERICAL: "at best about +440 and at worst -50",
    Rule.LOGARITHMIC: (
        "at best about +195; a miss inside the range costs about 220 to 250, "
        "and more the further outside it the answer lands"
    ),
    Rule.CRPS: "at best +100 and at worst -1,700, for a miss far outside the range",
    Rule.PERCENTILE: "at best +100 and at worst about -2,100, for a miss far outside the range",
}


def signed(points: float) -> str:
    """Points to one decimal, exactly as ranks compare them.

    >>> signed(85.029), signed(-48.305), signed(-0.04)
    ('+85.0', '-48.3', '+0.0')
    """
    return f"{tenths(points) / 10:+.1f}"


def rule_summary(rule: Rule) -> str:
    return _SUMMARIES[rule]


def rule_extremes(rule: Rule) -> str:
    return f"A question of weight 1 pays {_EXTREMES[rule]}. Skipping scores 0."
