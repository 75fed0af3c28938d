"""Stored answers that do not fit their question, and so may be mistyped."""

import numpy as np

from questions.question import MAX_MAGNITUDE, Draft
from questions.scoring.scale import Scales


def is_off_range(draft: Draft) -> bool:
    return draft.answer is not None and not draft.spec.low <= draft.answer <= draft.spec.high


def is_off_step(draft: Draft) -> bool:
    if draft.answer is None or not draft.spec.step or abs(draft.answer) > MAX_MAGNITUDE:
        return False
    return bool((Scales.of(draft.spec).steps(np.array([draft.answer])) % 1).any())


def has_odd_answer(draft: Draft) -> bool:
    return is_off_range(draft) or is_off_step(draft)
