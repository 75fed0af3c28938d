import json

from typer.testing import CliRunner

from bot.cli import app


def score_export(message, folder):
    """What `sixbreak score` makes of the file in a message."""
    path = folder / message.document.name
    path.write_bytes(message.document.data)
    result = CliRunner().invoke(app, ["score", str(path), "--format", "json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)
