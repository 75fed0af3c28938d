"""Points and the scoring rules, in words."""

from questions.i18n import Text, _, join_text, localised
from questions.scoring import DEFAULT_RULE, Rule, tenths

OFFERED_RULES = (DEFAULT_RULE, Rule.QUADRATIC)
"""The rules that have a button. The others are chosen by name."""

# For the middle of a sentence, and for the start of a heading.
RULE_NAMES = {
    Rule.QUADRATIC: _("quadratic"),
    Rule.SPHERICAL: _("spherical"),
    Rule.LOGARITHMIC: _("logarithmic"),
    Rule.CRPS: _("crps"),
    Rule.PERCENTILE: _("percentile"),
}
RULE_TITLES = {
    Rule.QUADRATIC: _("Quadratic"),
    Rule.SPHERICAL: _("Spherical"),
    Rule.LOGARITHMIC: _("Logarithmic"),
    Rule.CRPS: _("Crps"),
    Rule.PERCENTILE: _("Percentile"),
}
ALL_RULES = join_text(", ", RULE_NAMES.values())
RULE_SUMMARIES = {
    Rule.QUADRATIC: _(
        "You earn most when the answer lands between two of your numbers that are close "
        "together, and lose points when it lands outside all six."
    ),
    Rule.SPHERICAL: _(
        "You earn most when the answer lands between two of your numbers that are close "
        "together, and a miss never costs more than 50."
    ),
    Rule.LOGARITHMIC: _(
        "You earn more the likelier you made the answer, and an answer outside all six of "
        "your numbers costs a lot."
    ),
    Rule.CRPS: _(
        "You earn more the closer your whole forecast lies to the answer, so near misses count."
    ),
    Rule.PERCENTILE: _(
        "You earn more the closer and narrower your forecast is, so near misses count."
    ),
}


def signed(points: float) -> Text:
    """Points to one decimal, exactly as ranks compare them.

    >>> signed(85.029), signed(-48.305), signed(-0.04)
    ('+85.0', '-48.3', '+0.0')
    """
    return localised(f"{tenths(points) / 10:+.1f}")
