"""Write the migration from the last schema to the tables as they now are.

Usage: python -m storage.migrations "Add clues"
"""

import sys

from alembic import command
from alembic.script import ScriptDirectory

from storage.engine.database import connect
from storage.migrations import config, migrate

if __name__ == "__main__":
    engine = connect("sqlite://")
    migrate(engine)
    with engine.begin() as connection:
        settings = config(connection)
        number = int(ScriptDirectory.from_config(settings).get_current_head() or 0) + 1
        command.revision(settings, sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
