import pytest
from sqlalchemy import select

from storage.scores import question_scores
from storage.tables import Question


@pytest.mark.parametrize(
    ("sampled", "lows"), [(500, [40, 50, 60, 70, 80, 90]), (2, [40, 50, 60, 90])]
)
async def test_a_large_field_is_sampled_from_best_to_worst(
    game, group, card, ada, monkeypatch, sampled, lows
):
    monkeypatch.setattr(question_scores, "_SAMPLED", sampled)
    for low in (70, 40, 90, 60, 80, 50):
        await group.member(f"From {low}").replies(card, f"{low}-{low + 10}")
    await ada.insists("/resolve 1 44")
    field = await game.read(lambda db: question_scores.field(db, db.scalar(select(Question)), 2))
    assert (field.names, field.players) == (["From 40", "From 50"], 6)
    assert field.breaks[:, 1].tolist() == lows
    assert field.points.tolist() == sorted(set(field.points), reverse=True)
