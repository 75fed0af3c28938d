"""The shapes that a forecast table comes in, and the names of their columns."""

import re
from dataclasses import replace

from questions.files.reading.header import Layout
from questions.files.reading.table import Table
from questions.question import BREAK_NAMES

LEVELS = tuple(f"{int(name[1:]) / 100:g}" for name in BREAK_NAMES)
SETTINGS = ("answer", "low", "high", "step", "weight")
_EXTRAS = (
    *("question", *SETTINGS[1:], "scale", "player_id", "ranked", "rule", "points"),
    *("team", "reason", "kind", "first_round", "probability"),
)
_AS_LEVELS = {
    prefix + level: level for level in LEVELS for prefix in ("", "q", "p", "X", "quantile")
}
_LEVEL_TITLE = re.compile(r"(?:[qpx]|quantile)?[\d.]+%?")
_FIELD_NAMES = {
    **dict.fromkeys(("model", "model_id", "forecaster"), "player"),
    **dict.fromkeys(("observed", "observation", "oracle_value", "true_value", "outcome"), "answer"),
}

WIDE = Layout(
    required=("question_id", "player", *BREAK_NAMES, "answer"),
    optional=_EXTRAS,
    synonyms={
        **{
            spelling.format(int(name[1:])): name
            for name in BREAK_NAMES
            for spelling in ("p{}", "q{}", "q{:02}", "{}%", "p{}%")
        },
        **{title: BREAK_NAMES[LEVELS.index(level)] for title, level in _AS_LEVELS.items()},
        **{"qid": "question_id", "forecaster": "player", "player name": "player"},
        **{"outcome": "answer", "min": "low", "max": "high", "log": "scale"},
    },
    described={name: f"{name} ({level})" for name, level in zip(BREAK_NAMES, LEVELS, strict=True)},
)
SCORINGUTILS = Layout(
    required=("quantile_level", "predicted"),
    optional=("question_id", "player", "answer", "output_type", *_EXTRAS),
    synonyms={
        **_FIELD_NAMES,
        **{"quantile": "quantile_level", "prediction": "predicted", "value": "predicted"},
    },
    has_labels=True,
)
HUBVERSE = replace(
    SCORINGUTILS,
    required=("output_type_id", "value"),
    synonyms={**_FIELD_NAMES, "predicted": "value"},
)
PIVOTED = Layout(
    required=("player", *LEVELS),
    optional=("question_id", "answer", "output_type", *_EXTRAS),
    synonyms={**_FIELD_NAMES, **_AS_LEVELS},
    has_labels=True,
    described={"player": "model"},
)
"""A long table spread out to one column for each level."""
CHANCES = replace(PIVOTED, required=("player", "probability"), synonyms=_FIELD_NAMES, described={})
"""A table of yes/no questions alone."""

LONG = (SCORINGUTILS, HUBVERSE)


def layouts(with_truth: bool) -> list[Layout]:
    """With a file of answers, a table needs no column of them."""
    unanswered = replace(WIDE, required=WIDE.required[:-1], optional=("answer", *_EXTRAS))
    return [unanswered if with_truth else WIDE, *LONG, PIVOTED, CHANCES]


def value_columns(layout: Layout) -> tuple[str, ...]:
    if layout in LONG:
        return layout.required[1:]
    return LEVELS if layout is PIVOTED else BREAK_NAMES


def question_columns(table: Table) -> list[str]:
    """The columns that together name a question, in an order that the file's does not change."""
    if not table.layout.has_labels:
        return ["question_id"]
    names = ["question_id" if "question_id" in table.places else "question", *table.labels]
    if not {"question_id", "low"} & table.places.keys():
        # scoringutils' own `scale` tells a transformed copy of a forecast from the original.
        names += ["scale", "step"]
    if table.layout is CHANCES:
        names = [name for name in names if name not in BREAK_NAMES]
    if table.layout is PIVOTED:
        names = [name for name in names if not _LEVEL_TITLE.fullmatch(name)]
    names = [name for name in names if name in table.places and name not in player_columns(table)]
    return sorted(names, key=lambda name: (name != "question_id", name))


def date_columns(table: Table) -> list[str]:
    """The labels that hold dates, such as a hub's `target_end_date`."""
    return [name for name in table.labels if name.endswith("date")]


def player_columns(table: Table) -> list[str]:
    """A hub may give a model's id in its two parts."""
    names = ["player"] if "player" in table.places else ["teamabbr", "modelabbr"]
    return [name for name in names if name in table.places]
