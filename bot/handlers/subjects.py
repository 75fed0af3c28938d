"""What a private forecast can be about: a group's question, or a practice item.

Buttons and rows name either by one number, its key: a question's id, or minus an item's.
"""

from abc import ABC, abstractmethod

from bot.buttons import Button
from bot.handlers.entry import check_may_forecast, save
from bot.html import Html
from bot.posts import clues
from bot.turn import Turn
from bot.views import entry, practice, steps
from bot.views.guidance import STALE_BUTTON
from questions.notation import Notation
from questions.question import Breaks, Terms
from questions.refusal import Refusal
from storage import forecasts, lifecycle, worksheets
from storage.practice import has_practised, is_in_play, revise, running
from storage.tables.play import Question
from storage.tables.practice import PracticeItem, PracticeSet, Worksheet


class Subject(ABC):
    turn: Turn
    key: int
    terms: Terms
    notation: Notation
    title: Html
    saved: Breaks | None
    revision: int
    # What holds if nothing more is sent.
    stands: str | None
    # Shown under the opening prompt, and under a refusal.
    exits: tuple[Button, ...] = ()
    onward: tuple[Button, ...] = ()

    @abstractmethod
    def introduction(self) -> Html:
        """All there is to know before forecasting."""

    @abstractmethod
    def barred(self) -> str | None:
        """Why it takes no forecast from this player now."""

    @abstractmethod
    def submit(self, breaks: Breaks) -> None: ...

    @abstractmethod
    def restate(self, breaks: Breaks) -> None:
        """Show the player the forecast that they already have."""

    def worksheet(self) -> Worksheet | None:
        return worksheets.find(self.turn.db, self.turn.player.id, self.key, self.revision)

    def numbers(self) -> worksheets.Numbers:
        sheet = self.worksheet()
        return list(sheet.numbers if sheet else self.saved or steps.BLANK)

    def keep(self, numbers: worksheets.Numbers, slot: int) -> None:
        worksheets.keep(self.turn.db, self.turn.player.id, self.key, self.revision, numbers, slot)


class GroupQuestion(Subject):
    def __init__(self, turn: Turn, question: Question) -> None:
        self.turn, self.question, self.group = turn, question, turn.group
        self.key, self.terms = question.id, question.terms
        self.notation = self.group.notation(question.unit)
        self.title = entry.title(question, self.group)
        mine = forecasts.standing(turn.db, question, turn.player.id)
        self.saved, self.revision = (mine.breaks, mine.id) if mine else (None, 0)
        self.stands = entry.what_stands(question, self.group, mine)

    def introduction(self) -> Html:
        db, question = self.turn.db, self.question
        notes = lifecycle.clarifications(db, question)
        evidence = clues.on_card(db, self.group, question)
        practised = has_practised(db, question, self.turn.player.id)
        return entry.introduction(question, self.group, notes, evidence, practised)

    def barred(self) -> str | None:
        self.turn.enter(self.group.id)
        try:
            check_may_forecast(self.turn, self.question)
        except Refusal as refusal:
            return str(refusal)
        return None

    def submit(self, breaks: Breaks) -> None:
        self.turn.enter(self.group.id)
        save(self.turn, self.question, breaks)

    def restate(self, breaks: Breaks) -> None:
        self.turn.reply(*entry.revisited(self.introduction(), self.key, self.notation, breaks))


class PracticeQuestion(Subject):
    exits = (practice.QUIT.button("End practice"),)
    onward = (practice.RESUME.button("Carry on practising"),)

    def __init__(self, turn: Turn, item: PracticeItem, size: int) -> None:
        self.turn, self.item, self.size = turn, item, size
        self.key, self.terms, self.revision = -item.id, item.terms, item.revision
        self.notation = practice.notation(item)
        self.title = practice.title(item, size)
        self.saved = tuple(item.breaks) if item.breaks else None
        self.stands = practice.what_stands(item)

    def introduction(self) -> Html:
        return practice.introduction(self.item, self.size)

    def barred(self) -> str | None:
        if self.item.locked_at:
            return practice.LOCKED
        if self.item.skipped or is_in_play(self.turn.db, self.item):
            return practice.IN_PLAY
        run = running(self.turn.db, self.turn.player.id)
        return None if run and run.id == self.item.set_id else practice.ENDED

    def submit(self, breaks: Breaks) -> None:
        revise(self.item, breaks)
        self.restate(breaks)

    def restate(self, breaks: Breaks) -> None:
        self.turn.reply(*practice.review(self.item, self.size, breaks))


def practice_question(turn: Turn, item_id: int) -> PracticeQuestion:
    item = turn.db.get(PracticeItem, item_id)
    if item is None or item.player_id != turn.player.id or not turn.private:
        raise Refusal(STALE_BUTTON)
    return PracticeQuestion(turn, item, turn.db.get_one(PracticeSet, item.set_id).size)


def load(turn: Turn, key: int) -> Subject:
    """The guarded way from a key to its subject."""
    if key < 0:
        return practice_question(turn, -key)
    if not turn.private:
        raise Refusal(STALE_BUTTON)
    return GroupQuestion(turn, turn.question(key))
