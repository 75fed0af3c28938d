"""States of a guided /ask, and confirmations, that the recording does not hold."""

from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest

from bot.features.asking.wizard import AskWizard
from bot.routing.router import from_json
from questions.question import Draft, ScoringSpec

NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)
asking = import_module("storage.migrations.versions.0003_type_conversations")
commands = import_module("storage.migrations.versions.0004_type_offers")


def migrated(step, fields, typed_by_button):
    form = {"group_id": 1, "zone_key": "UTC", "decimal": ",", "step": step, "ahead": {}}
    picks = [["A label", "type", typed_by_button], ["Back", "back", ""]]
    old = {"form": form | {"fields": fields}, "token": 5, "picks": picks, "changing": False}
    return from_json(AskWizard, asking._wizard(old))


@pytest.mark.parametrize(
    ("button", "closes"),
    [("15 minutes", 0.25), ("1 week", 168), ("7200s", 2), ("2027-01-04T17:00:00+00:00", 8)],
)
def test_a_guided_question_keeps_its_values_and_buttons(button, closes):
    fields = {"text": "Far?", "unit": "km", "range": "0,5..900", "scale": "log", "step": "0"}
    wizard = migrated("closes", fields | {"answer": "1,5", "weight": "2", "source": "map"}, button)
    wizard.form.enter(NOW, wizard.picks[0].value)
    wizard.form.advance(NOW)
    spec, at = ScoringSpec(0.5, 900, log=True, weight=2), NOW + timedelta(hours=closes)
    assert wizard.form.draft(NOW) == Draft("Far?", spec, "km", 1.5, "map", closes=at)


def test_the_other_kinds_of_option_are_converted():
    left = commands._intent("nothing", "Cancelled. #3 keeps its answer.")
    assert left == ("LeaveAnswer", {"number": 3, "is_resolved": True})
    unread = commands._intent("command", ["resolve", "2 4,400", 1, True])
    assert unread == ("RunCommand", {"name": "resolve", "args": "2 4,400", "group_id": 1})
