"""What is derived from play: points, standings and records."""
