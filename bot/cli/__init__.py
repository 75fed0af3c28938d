"""The `sixbreak` command. Each verb imports what it needs only when it runs."""

import typer

from bot.cli.files import check, score
from bot.cli.operator import backup, demo, doctor, flags, migrate, mini_app, restore, run

# Locals in a traceback could show the token.
app = typer.Typer(
    help="A Telegram bot for numeric forecasting contests.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for verb in (run, doctor, demo, score, check, migrate, backup, restore, flags, mini_app):
    app.command()(verb)
