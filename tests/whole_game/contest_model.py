"""A contest and the season after it, as the manual describes them, sharing no code with the bot.

It keeps only what happened and when, in minutes, and works every table out afresh.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from math import floor
from statistics import mean

from tests.support.reference import percentile, quadratic

LOW, HIGH = 0, 200
CONTEST, AFTERWARDS = 1, 2


@dataclass(eq=False)
class Participant:
    name: str
    moves: list = field(default_factory=list)
    assigned: bool = False
    excluded: bool = False
    unranked_in: set = field(default_factory=set)
    deleted_at: int | None = None

    @property
    def shown(self):
        return self.name if self.deleted_at is None else "Former player"

    def team_at(self, moment):
        return next((team for at, team in reversed(self.moves) if at < moment), None)


@dataclass(eq=False)
class Question:
    number: int
    season: int
    weight: int
    asked_at: int
    closes_at: int
    forecasts: list = field(default_factory=list)
    knew: set = field(default_factory=set)
    answer: int | None = None
    void: bool = False

    def has_forecast_by(self, participant):
        return any(who is participant for _, who, _ in self.forecasts)

    def points(self):
        """Of each ranked participant."""
        if self.void or self.answer is None:
            return {}
        latest = {who: breaks for at, who, breaks in self.forecasts if at < self.closes_at}
        return {
            who: self.weight * self._pays(breaks)
            for who, breaks in latest.items()
            if who not in self.knew and self.season not in who.unranked_in
        }

    def _pays(self, breaks):
        if self.season == CONTEST:
            return percentile(breaks, self.answer, LOW, HIGH)
        return quadratic(breaks, self.answer, LOW, HIGH)[0]


class Model:
    def __init__(self):
        self.now = 0
        self.questions = []
        self.known = {}
        self.ended = False

    def participant(self, name):
        """Whoever sends a message is their old self while the link lasts, and else someone new."""
        participant = self.known.setdefault(name, Participant(name))
        participant.deleted_at = None
        return participant

    def ask(self, weight, minutes):
        season = AFTERWARDS if self.ended else CONTEST
        number = len(self.questions) + 1
        self.questions.append(Question(number, season, weight, self.now, self.now + minutes))

    def close(self, question, at):
        question.closes_at = min(question.closes_at, at)

    def move(self, participant, team, *, assigned):
        stays = participant.assigned or participant.excluded or self._is_fixed(participant)
        if assigned or not stays:
            participant.moves.append((self.now, team))
            participant.assigned = assigned

    def set_excluded(self, participant, excluded):
        undecided = {AFTERWARDS} if self._is_final() else {CONTEST, AFTERWARDS}
        participant.excluded = excluded
        if excluded:
            participant.unranked_in |= undecided
        else:
            participant.unranked_in -= undecided

    def wait(self, minutes):
        """Over an hour, in which the links that are no longer needed go."""
        self.now += minutes
        self.known = {
            name: each
            for name, each in self.known.items()
            if each.deleted_at is None or self._stays_linked(each)
        }

    def open(self):
        return [each for each in self.questions if each.closes_at > self.now]

    def seasons(self):
        return sorted({CONTEST, *(each.season for each in self.questions)})

    def ranking(self, season):
        earned = defaultdict(list)
        for question in self._of(season):
            for who, points in question.points().items():
                earned[who].append(points)
        return _table([(who.shown, points) for who, points in earned.items()])

    def teams(self, season):
        earned = defaultdict(list)
        for question in self._of(season):
            members = defaultdict(list)
            for who, points in question.points().items():
                members[who.team_at(question.closes_at)].append(points)
            for team in members.keys() - {None}:
                earned[team].append(mean(members[team]))
        return _table(earned.items())

    def _of(self, season):
        return [each for each in self.questions if each.season == season]

    def _is_final(self):
        return self.ended and all(q.void or q.answer is not None for q in self._of(CONTEST))

    def _is_in_contest(self, participant):
        played = any(each.has_forecast_by(participant) for each in self._of(CONTEST))
        return played and not self._is_final()

    def _is_fixed(self, participant):
        in_play = not self._of(AFTERWARDS) or any(q.season == CONTEST for q in self.open())
        return in_play and self._is_in_contest(participant)

    def _stays_linked(self, participant):
        asked_before = any(each.asked_at < participant.deleted_at for each in self.open())
        return (
            participant.excluded
            or self._is_in_contest(participant)
            or any(q.has_forecast_by(participant) or participant in q.knew for q in self.open())
            or (participant.assigned and (asked_before or not self._is_final()))
        )


def tenths(points):
    """Halves go up, even where a float falls just short of one."""
    return floor(10 * points + 0.5 + 1e-7)


def _table(earned):
    """Rows of rank, name, tenths of a point, and questions answered."""
    rows = [(name, tenths(sum(points)), len(points)) for name, points in earned]
    return sorted((1 + sum(other[1] > row[1] for other in rows), *row) for row in rows)
