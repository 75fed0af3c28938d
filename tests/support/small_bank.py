"""A bank whose every answer is 44, on which WORKED earns +90.1 and MISSED −203.7."""

import re

from questions import bank
from questions.question import Draft, ScoringSpec

WORKED, MISSED = "20 35 42 48 60 95", "100 120 140 160 180 200"


def stock(monkeypatch, count, withdrawn=0):
    """The first `withdrawn` of them have left the bank."""
    drafts = (
        Draft(f"Size of Z{n}?", ScoringSpec(0, 200), "km", 44, "Almanac") for n in range(count)
    )
    shelf = tuple(
        bank.BankQuestion(f"z{n}", "space", each, "2020") for n, each in enumerate(drafts)
    )
    monkeypatch.setattr(bank, "topics", lambda: ["space"])
    monkeypatch.setattr(bank, "in_topic", lambda _topic: shelf[withdrawn:])


def asked(text):
    return re.findall(r"Size of (Z\d+)\?", text)
