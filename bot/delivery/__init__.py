"""Draining the outbox within Telegram's flood limits."""
