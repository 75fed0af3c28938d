"""The release's offers about namesakes, in the forms that the recorded game lacks."""

from importlib import import_module

import pytest

from bot.features.contests.fair_play import SetExcluded, SetOrganiser
from bot.features.teams.organising import AssignTeam
from bot.routing.router import from_json

migration = import_module("storage.migrations.versions.0004_type_offers")


@pytest.mark.parametrize(
    ("name", "args", "intent"),
    [
        ("include", "id:5", SetExcluded(1, 5, excluded=False)),
        ("organiser", "remove id:5", SetOrganiser(1, 5, named=False)),
        ("team", "assign 007, id:5, Kim | Ops", AssignTeam(1, ["007", 5, "Kim"], "Ops")),
    ],
)
def test_a_chosen_player_becomes_a_typed_intent(name, args, intent):
    kind, stored = migration._intent("command", [name, args, 1, False])
    assert kind == type(intent).__name__ and from_json(type(intent), stored) == intent
