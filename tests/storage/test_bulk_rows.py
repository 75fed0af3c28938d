import numpy as np
from sqlalchemy import delete, select

from storage.engine.dialects import load, records
from storage.tables import TeamScore
from storage.tables.columns import table


async def test_rows_come_back_whole_however_they_divide_into_statements(game):
    columns = table(TeamScore).c
    dtype = np.dtype([(name, "i8") for name in columns.keys()])  # noqa: SIM118

    def check(db):
        for count in (0, 1, 100, 251):
            rows = [(1, n, 2**62 + n, 3) for n in range(count)]
            load(db, TeamScore, dtype.names, rows)
            assert records(db, select(columns).order_by(columns.team_id), dtype).tolist() == rows
            db.execute(delete(TeamScore))

    await game.service.database.write(check)
