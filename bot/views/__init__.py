"""Everything the bot says."""
