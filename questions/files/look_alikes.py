"""Players and questions that a table spells in more than one way."""

import re
import unicodedata
from collections import Counter, defaultdict

import numpy as np

from questions.files.cells import folded
from questions.files.forecast_rows import Rows, first_alike
from questions.formatting import quoted
from questions.i18n import Text, _
from questions.scoring import Bools, Ints

_EXAMPLES = 5
# Accents, spaces and punctuation, except for what sets numbers apart: 1.1 is not 11, nor -1 1.
# Both patterns start with the character to remove, which lets the search skip ahead.
_DETAIL = re.compile(r"[\u0300-\u036f _.,'’/-](?:(?!\d)|(?<=[\u0300-\u036f])|(?<=[^\W\d][ _.]))")
_PADDING = re.compile(r"0(?<![\d.]0)0*(?=\d)|\.0+(?!\d)")
_CYRILLIC_TWINS = str.maketrans("авекмнорстух", "abekmhopctyx")


def merge_look_alikes(rows: Rows) -> list[Text]:
    """Join spellings that differ only in case, unless the rows show them to be two.

    The notes name those, and any that are nearly alike and were left apart.
    """
    no_id = rows.equal("player_id", "")
    players = _merge(rows, "player", "question_id", (), no_id)
    everywhere = np.ones(len(no_id), bool)
    questions = _merge(rows, "question_id", "player", ("answer", "low", "high"), everywhere)
    notes = [
        players and _("Read as one player: {names}.", names=players),
        questions and _("Read as one question: {names}.", names=questions),
        (names := _nearly_alike(rows, "player", no_id))
        and _("These look alike, but count as different players: {names}.", names=names),
        (names := _nearly_alike(rows, "question_id", everywhere))
        and _("These look alike, but count as different questions: {names}.", names=names),
    ]
    return [note for note in notes if isinstance(note, Text)]


def _merge(rows: Rows, column: str, across: str, settings: tuple[str, ...], among: Bools) -> str:
    """Recode `column`, and list what was joined.

    Two spellings stay apart if they meet the same value of `across`, or differ in a setting.
    """
    spellings, codes = rows.values[column], rows.columns[column]
    groups = _groups(folded(spellings).split("\n"), codes[among])
    if not groups:
        return ""
    uses = np.bincount(codes, minlength=len(spellings)).tolist()
    commonest = np.arange(len(spellings))
    for group in groups:
        commonest[group] = max(group, key=uses.__getitem__)
    merged = commonest[codes]

    other = rows.columns[across]
    if across == "player":
        other = np.where(rows.equal("player_id", ""), other, -1 - rows.columns["player_id"])
    slot = first_alike(merged * len(codes) + first_alike(other))
    if "level" in rows.columns:
        slot = slot * len(rows.values["level"]) + rows.columns["level"]
    apart = set(merged[codes != codes[first_alike(slot)]].tolist())
    for name in settings:
        given = ~np.isnan(rows.columns[name])
        values, owners = rows.columns[name][given], merged[given]
        apart.update(owners[values != values[first_alike(owners)]].tolist())
    rows.columns[column] = np.where(np.isin(merged, list(apart)), codes, merged)
    return _listed([group for group in groups if commonest[group[0]] not in apart], spellings)


def _nearly_alike(rows: Rows, column: str, among: Bools) -> str:
    spellings, codes = rows.values[column], rows.columns[column]
    used = np.bincount(codes, minlength=len(spellings)) > 0
    text = unicodedata.normalize("NFKD", folded(spellings))
    keys = _DETAIL.sub("", _PADDING.sub("", text)).translate(_CYRILLIC_TWINS).split("\n")
    groups = ([code for code in group if used[code]] for group in _groups(keys, codes[among]))
    return _listed([group for group in groups if len(group) > 1], spellings)


def _groups(keys: list[str], relevant: Ints) -> list[list[int]]:
    """The places of keys that repeat, where one of the places is relevant."""
    if not len(relevant) or len(set(keys)) == len(keys):
        return []
    counts, groups = Counter(keys), defaultdict(list)
    for code, key in enumerate(keys):
        if key and counts[key] > 1:
            groups[key].append(code)
    matters = np.bincount(relevant, minlength=len(keys)) > 0
    return [group for group in groups.values() if matters[group].any()]


def _listed(groups: list[list[int]], spellings: list[str]) -> str:
    shown = [
        " and ".join(str(quoted(spellings[code])) for code in group[:_EXAMPLES])
        for group in groups[:_EXAMPLES]
    ]
    return "; ".join(shown) + "; …" * (len(groups) > _EXAMPLES)
