"""Seeded games. Only revisions and people are inserted in bulk: the product derives the rest."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import count, cycle
from typing import NamedTuple

import numpy as np
from sqlalchemy import insert
from sqlalchemy.orm import Session

from questions.question import BREAK_NAMES, Draft, ScoringSpec
from questions.scoring import Rule
from storage import lifecycle
from storage.batch_cache import BatchCache
from storage.engine.dialects import load
from storage.game import question_clock, seasons, teams
from storage.messaging import outbox
from storage.messaging.outbox import CARD
from storage.tables import ChatKind, EventOrder, Forecast, Group, Member, Player, TeamMove
from storage.tables.columns import table
from tests.support.simulated_players import NORMAL_BREAKS

OPEN_QUESTIONS = 3
_TEAMS = 10
_SIDE_PLAYERS = 5
_TERMS = ScoringSpec(0, 200)
_YEAR = timedelta(days=365)


class Shape(NamedTuple):
    """A main group in mid-contest, and side groups of five with one result and one open question.

    Everyone has forecast every question of their group, and can be written to in private.
    """

    name: str
    groups: int
    players: int
    resolved: int
    kind: ChatKind = ChatKind.GROUP


SMALL = Shape("small", 20, 30, 10)
HUNDRED = Shape("hundred", 1, 100, 100)
TENTH = Shape("tenth", 100, 1_000, 96)
LARGE = Shape("large", 1_000, 10_000, 96)
CHANNEL = Shape("channel", 1, 20_000, 10, ChatKind.CHANNEL)
HUGE = Shape("huge", 250, 100_000, 1)


def typed_forecast(rng: np.random.Generator) -> str:
    return " ".join(f"{value:g}" for value in _breaks(rng, 1, 100)[0])


def short_forecast(rng: np.random.Generator) -> str:
    _, low, _, best, high, _ = _breaks(rng, 1, 100)[0]
    forms = f"{low:.0f}-{high:.0f}", f"{low:g} {best:g} {high:g}", f"{best:g} ± {high - best:.1f}"
    return str(rng.choice(forms))


def _breaks(rng: np.random.Generator, players: int, answer: float) -> list[list[float]]:
    deviation = rng.uniform(5, 15, (players, 1))
    centre = answer + deviation * rng.normal(size=(players, 1)).clip(-2.5, 2.5)
    return (centre + deviation * NORMAL_BREAKS).round(1).tolist()


class Seeder:
    def __init__(self, db: Session, rng: np.random.Generator) -> None:
        self._db, self._rng = db, rng
        self._began = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=1)
        self._ids = count(10**9)
        self._owners: dict[int, int] = {}

    def seed(self, shape: Shape) -> None:
        group, players = self._group("Main group", shape.players, shape.kind)
        ends = self._began + 2 * _YEAR
        seasons.start_contest(self._db, group, "Cup", Rule.QUADRATIC, ends, self._began)
        self._form_teams(group, players)
        for number in range(shape.resolved + OPEN_QUESTIONS):
            self._play(group, players, resolved=number < shape.resolved)
            self._db.commit()
        for number in range(1, shape.groups):
            group, players = self._group(f"Group {number}", _SIDE_PLAYERS)
            for resolved in (True, False):
                self._play(group, players, resolved=resolved)
        self._db.commit()

    def _group(
        self, title: str, size: int, kind: ChatKind = ChatKind.GROUP
    ) -> tuple[Group, list[int]]:
        group = BatchCache(self._db).get_or_create_group(-next(self._ids), title, kind)
        group.greeted = True
        ids = [next(self._ids) for _ in range(size)]
        people = [{"id": each, "name": f"Player {each % 10**6}", "reachable": True} for each in ids]
        self._db.execute(insert(Player), people)
        # As scattered as real members' ids, which makes their indexes dearer to write.
        member_ids = (2**62 + self._rng.integers(2**62, size=size)).tolist()
        pairs = zip(member_ids, ids, strict=True)
        joined = [{"id": key, "group_id": group.id, "player_id": each} for key, each in pairs]
        if group.chat.is_channel:
            joined = [each | {"alias": f"ATOM {n}"} for n, each in enumerate(joined, 10_000)]
        self._db.execute(insert(Member), joined)
        self._owners[group.id] = ids[0]
        return group, member_ids

    def _form_teams(self, group: Group, players: Sequence[int]) -> None:
        team_ids = [teams.create(self._db, group, f"Team {n + 1}").id for n in range(_TEAMS)]
        joined = {"group_id": group.id, **EventOrder(self._began)._asdict()}
        moves = [
            joined | {"member_id": key, "team_id": team}
            for key, team in zip(players, cycle(team_ids))
        ]
        self._db.execute(insert(TeamMove), moves)

    def _play(self, group: Group, players: Sequence[int], *, resolved: bool) -> None:
        db, at = self._db, self._began + timedelta(seconds=10 * group.last_number)
        text = f"How many tickets will be in the queue in week {group.last_number + 1}?"
        question = lifecycle.ask(
            db, group, Draft(text, _TERMS, closes=at + _YEAR), at, self._owners[group.id]
        )
        outbox.record_post(db, CARD, [question.id], group.chat_id, question.number)
        question_clock.start(db, question, at)

        answer = round(self._rng.uniform(75, 125))
        dialect = db.get_bind().dialect
        as_stored = table(Forecast).c.sent_at.type.dialect_impl(dialect).bind_processor(dialect)
        sent = (question.id, as_stored(at) if as_stored else at, 0)
        order = self._rng.permutation(players).tolist()
        forecasts = zip(order, _breaks(self._rng, len(players), answer), strict=True)
        load(
            db,
            Forecast,
            ("question_id", "sent_at", "update_id", "member_id", *BREAK_NAMES),
            [(*sent, player, *breaks) for player, breaks in forecasts],
        )
        if resolved:
            closed = at + timedelta(seconds=5)
            lifecycle.resolve(db, question, answer, EventOrder(closed), closed)
