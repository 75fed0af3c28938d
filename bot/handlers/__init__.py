"""One module for each feature's commands, buttons and deadlines."""

import importlib
import pkgutil


def load_handlers() -> None:
    """Import every module here, which fills the tables in `bot.routes`."""
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        importlib.import_module(module.name)
