"""Schedules, queued questions and feed readings."""
