"""Typed text, turned into values."""
