"""Questions that arrive by themselves: schedules, the queue, packs and feed readings."""
