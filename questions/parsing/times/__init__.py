"""Times, durations and time zones as people type them."""
