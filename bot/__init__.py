"""Telegram and the process: intake, handlers, views, delivery and the command line."""
