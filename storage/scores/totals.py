"""Each leaderboard's totals, kept as one array.

A row for each player would make a resolution rewrite three rows and their indexes for everyone who
took part, while every other group waited.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from storage.engine.dialects import upsert
from storage.scores.leaderboards import Leaderboard
from storage.tables import Standing
from storage.tables.columns import table

TOTAL = np.dtype([("member_id", "<i8"), ("points", "<i8"), ("answered", "<i4")])
"""As stored, so changing it takes a migration."""

Totals = NDArray[np.void]
Shares = list[tuple[Leaderboard, Totals]]

_standing = table(Standing)
_STORED = select(_standing).where(
    _standing.c.group_id.in_(bindparam("group_ids")), _standing.c.leaderboard.in_(bindparam("keys"))
)
_STORED = _STORED.execution_options(binary=True)


def of(db: Session, leaderboard: Leaderboard) -> Totals:
    """In order of member id."""
    return _stored(db, [leaderboard])[leaderboard]


def count(db: Session, leaderboard: Leaderboard) -> int:
    """How many players there are, without reading their totals."""
    size = select(func.length(_standing.c.totals))
    size = size.filter_by(group_id=leaderboard.group_id, leaderboard=leaderboard.key)
    return (db.scalar(size) or 0) // TOTAL.itemsize


def add(db: Session, shares: Shares) -> None:
    """A share is taken back by adding its negative. A player left with no answers drops out."""
    added: dict[Leaderboard, list[Totals]] = defaultdict(list)
    for leaderboard, share in shares:
        added[leaderboard].append(share)
    if not added:
        return
    rows = [
        {"group_id": each.group_id, "leaderboard": each.key, "totals": _sum(old, *added[each])}
        for each, old in _stored(db, list(added)).items()
    ]
    statement = upsert(db, Standing)
    replace = {"totals": statement.excluded.totals}
    db.execute(
        statement.on_conflict_do_update(index_elements=_standing.primary_key, set_=replace), rows
    )


def _stored(db: Session, leaderboards: list[Leaderboard]) -> dict[Leaderboard, Totals]:
    wanted = {
        "group_ids": list({each.group_id for each in leaderboards}),
        "keys": list({each.key for each in leaderboards}),
    }
    found = {(row.group_id, row.leaderboard): row.totals for row in db.execute(_STORED, wanted)}
    return {
        each: np.frombuffer(found.get((each.group_id, each.key), b""), TOTAL)
        for each in leaderboards
    }


def _sum(*parts: Totals) -> bytes:
    # Joined as bytes, which is many times quicker than numpy's way with records.
    rows = np.frombuffer(b"".join(part.tobytes() for part in parts), TOTAL)
    rows = rows.take(rows["member_id"].argsort(kind="stable"))
    is_first = np.ones(len(rows), bool)
    is_first[1:] = rows["member_id"][1:] != rows["member_id"][:-1]
    places = np.flatnonzero(is_first)
    sums = rows.take(places)
    for name in ("points", "answered"):
        sums[name] = np.add.reduceat(rows[name], places)
    return sums.compress(sums["answered"] > 0).tobytes()
