"""Numbers, ranges and forecasts as people type them."""
