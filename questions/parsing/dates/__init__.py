"""Dates as a question's values, as people type them.

`cells` cuts a line into one date each, and `readings` finds the days that those may name. `ranges`,
`answer` and `forecast` are the entry points.
"""
