"""Tables with one row for each quantile, as hubverse and scoringutils write them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress

import numpy as np

from questions.files.cells import is_blank, is_total, keyword
from questions.files.forecast_rows import Rows, first_alike
from questions.files.layouts import LEVELS
from questions.files.reading.sheets import RowError
from questions.files.reading.table import TOTALS, Batch, Table
from questions.files.row_faults import some
from questions.formatting import one_of
from questions.i18n import _, format_count, ngettext, sentences
from questions.question import Kind
from questions.refusal import Refusal
from questions.scoring import Ints

_OTHER_OUTPUT_TYPES = ("mean", "median", "cdf", "pmf", "sample", "point")
_MOST_LEVELS_SHOWN = 30


@lru_cache
def _is_quantile(output_type: str) -> bool:
    return keyword(output_type) not in _OTHER_OUTPUT_TYPES


def _with_chances_at_each_level(batch: Batch, level: str) -> Batch:
    """A yes/no forecast is one row with no level, and is held as the same value at all six."""
    if not any(batch.columns.get("probability", ())) and not any(batch.columns.get("kind", ())):
        return batch
    lone = list(map(_is_chance, *map(batch.cells, (level, "probability", "kind"))))
    if not any(lone):
        return batch
    rest, ours = batch.only([not each for each in lone]), batch.only(lone)
    added = {name: cells * len(LEVELS) for name, cells in ours.columns.items()}
    added[level] = tuple(each for each in LEVELS for _line in ours.lines)
    columns = {name: rest.columns[name] + cells for name, cells in added.items()}
    return Batch([*rest.lines, *list(ours.lines) * len(LEVELS)], columns, batch.errors)


@lru_cache
def _is_chance(level: str, probability: str, kind: str) -> bool:
    return is_blank(level) and not (is_blank(probability) and keyword(kind) != Kind.YES_NO)


def quantile_batches(table: Table) -> Iterator[Batch]:
    """The table's rows, less those of means, samples and the like, and those with no level."""
    level, left_out = table.layout.required[0], 0
    for batch in table.batches():
        batch = _with_chances_at_each_level(batch, level)
        levels, types = batch.columns[level], batch.columns.get("output_type", ())
        if not any(map(is_blank, set(levels))) and all(map(_is_quantile, set(types))):
            yield batch
            continue
        keep = []
        for row, output_type in enumerate(batch.cells("output_type")):
            keep.append(_is_quantile(output_type) and not is_blank(levels[row]))
            if _is_quantile(output_type) and not keep[row]:
                filled = (cells[row] for cells in batch.columns.values() if cells[row])
                if is_total(next(filled, "")):
                    batch.errors.append(RowError(batch.lines[row], TOTALS))
        left_out += keep.count(False)
        yield batch.only(keep)
    if left_out:
        note = ngettext(
            "{count} row is not a quantile, and was left out.",
            "{count} rows are not quantiles, and were left out.",
            left_out,
            count=format_count(left_out),
        )
        table.notes.append(note)


def widened(rows: Rows, forecast: Ints, named_by: str) -> Rows:
    """One row for each forecast. `forecast` has, for each row, the first row of its forecast."""
    levels = rows.values["level"]
    if lacking := [level for level in LEVELS if float(level) not in levels]:
        if rows.errors:
            return rows.only(np.zeros(0, np.int64))
        present = sorted(levels)
        raise Refusal(
            "The table has no quantile level {lacking}. Scoring needs {needed}; it has {present}.",
            lacking=one_of(lacking),
            needed=", ".join(LEVELS),
            present=", ".join(f"{level:g}" for level in present[:_MOST_LEVELS_SHOWN])
            + ", …" * (len(present) > _MOST_LEVELS_SHOWN),
        )
    places = {float(level): place for place, level in enumerate(LEVELS)}
    place = np.array([places.get(level, -1) for level in levels])[rows.columns["level"]]
    is_first = forecast == np.arange(len(forecast))
    first, index = np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[forecast]
    breaks = np.full((len(first), len(LEVELS)), np.nan)
    breaks[index[place >= 0], place[place >= 0]] = rows.breaks[place >= 0, 0]
    wide = rows.only(first)._replace(breaks=breaks)
    answered = ~np.isnan(rows.columns["answer"])
    wide.columns["answer"][index[answered]] = rows.columns["answer"][answered]

    def about(row: int) -> dict[str, str]:
        question = rows.values["question_id"][rows.columns["question_id"][row]]
        return {"who": rows.shown("player", row), "what": f"“{question[:200]}”"}

    incomplete = np.asarray(np.isnan(breaks).any(axis=1))
    # A row that could not be read is already named, and would count as missing too.
    for row in [] if rows.errors else some(incomplete):
        missing = one_of(list(compress(LEVELS, np.isnan(breaks[row]))))
        why = _(
            "{who} has no value at level {level} for {what}.", level=missing, **about(first[row])
        )
        hint = _("A question is named by {columns}.", columns=named_by) if named_by else None
        rows.errors.append(RowError(int(wide.lines[row]), sentences(why, hint)))
    earlier = first_alike(index * len(levels) + rows.columns["level"])
    for row in some((earlier != np.arange(len(earlier))) & (place >= 0)):
        why = _(
            "{who} already gave level {level} for {what} on line {line}. "
            "Keep one row, or add the column that tells the two apart, such as model.",
            level=LEVELS[place[row]],
            line=int(rows.lines[earlier[row]]),
            **about(row),
        )
        rows.errors.append(RowError(int(rows.lines[row]), why))
    ranked = rows.columns["ranked"]
    for row in some(ranked != ranked[forecast]):
        why = _("ranked differs from line {line}.", line=int(rows.lines[forecast[row]]))
        rows.errors.append(RowError(int(rows.lines[row]), why))
    return wide.only(np.flatnonzero(~incomplete))
