"""Connections, transactions, the leader's lock, and where SQLite and PostgreSQL differ."""
