"""The timed parts of `python -m benchmarks`. The docstring of each says how it measures."""
